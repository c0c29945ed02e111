agent.empty:
  en: Type a question, and I will look it up in the company's documents.
  zh: 请输入问题，我会在公司文档中查找。
