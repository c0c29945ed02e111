# Qinglan Robotics (青岚机器人) and everyone in it are fictional.
- id: lin.wei
  name: 林伟
  email: lin.wei@qinglan.example
  departments: [engineering/firmware]
  location: Shanghai
- id: zhang.min
  name: 张敏
  email: zhang.min@qinglan.example
  departments: [finance]
  location: Shanghai
  clearance: confidential
  roles: [admin:finance]
- id: chen.jie
  name: 陈洁
  email: chen.jie@qinglan.example
  departments: [hr]
  location: Shanghai
  roles: [admin:hr, admin:office]
- id: alice.moore
  name: Alice Moore
  email: alice.moore@qinglan.example
  departments: [it]
  location: London
  roles: [ops, admin:it]
- id: omar.haddad
  name: Omar Haddad
  email: omar.haddad@qinglan.example
  departments: [engineering]
  groups: [on-call]
  location: London
  roles: [admin:engineering]
