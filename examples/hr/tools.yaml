# Business tools for the example HR service. Start it with: go run ./examples/hr/server
tools:
  - name: leave_balance
    description: The asker's hire date, and their days of annual leave this year, used and remaining.
    examples:
      - How many days of leave do I have left?
      - What is my leave balance?
      - I joined this year, how is my leave worked out?
      - 我还剩几天年假？
      - 查一下我的假期余额
      - 我是今年入职的，我的年假怎么算？
    reply:
      en: You joined on {hire_date}. This year you have {annual_leave_days} days of annual leave, with {used_days} used and {remaining_days} remaining.
      zh: 你于 {hire_date} 入职，今年共有 {annual_leave_days} 天年假，已用 {used_days} 天，还剩 {remaining_days} 天。
    http:
      url: http://127.0.0.1:8091/employees/{asker.id}/leave

  - name: request_leave
    description: Book annual leave for the asker.
    examples:
      - Book two days of leave for me from 3 June
      - Please put in a leave request for me
      - 帮我请两天年假，从6月3日开始
      - 帮我提交一个年假申请
    changes: true
    parameters:
      properties:
        start: {type: string, format: date, description: "The first day off, as YYYY-MM-DD"}
        days: {type: number, minimum: 0.5, maximum: 30, multipleOf: 0.5, default: 1}
      required: [start]
    reply:
      en: Request {request} is in, for {days} day(s) from {start}. You have {remaining_days} remaining.
      zh: 已提交申请 {request}：从 {start} 起休 {days} 天，年假还剩 {remaining_days} 天。
    http:
      method: POST
      url: http://127.0.0.1:8091/employees/{asker.id}/leave-requests
      body: {start: "{start}", days: "{days}"}
