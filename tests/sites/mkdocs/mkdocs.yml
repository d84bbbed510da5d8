site_name: Docs
theme:
  name: mkdocs
  highlightjs: false
extra_javascript:
  - path: kubestep/embed.js
    type: module
