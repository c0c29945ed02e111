wecom.choose:
  en: Choose one
  zh: 请选择
wecom.rate:
  en: Was this helpful?
  zh: 这个回答有帮助吗？
wecom.separate:
  en: The reply was sent as a separate message.
  zh: 回复已另行发送。
