tools.done:
  en: Done.
  zh: 已完成。
tools.empty:
  en: No records were found.
  zh: 没有查到记录。
