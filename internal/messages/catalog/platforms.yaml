wecom.choose:
  en: Choose one
  zh: 请选择
wecom.rate:
  en: Was this helpful?
  zh: 这个回答有帮助吗？
wecom.separate:
  en: The reply was sent as a separate message.
  zh: 回复已另行发送。
wecom.write_to_robot:
  en: To reply, write to the robot. Messages sent here are not read.
  zh: 如需回复，请发给智能机器人；这里的消息不会被读取。
