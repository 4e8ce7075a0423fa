site_name: AI wellbeing
site_description: What language models report about their own wellbeing, and whether it can be trusted.
copyright: Measures of behaviour, not evidence of consciousness or suffering.
# Links then work from a folder as well as from a server, under any path.
use_directory_urls: false
not_in_nav: |
  /by-language/*
  /models/*
  /tables/*
plugins: []
theme:
  name: material
  font: false  # Fonts would come from another host.
  icon:
    logo: material/scale-balance
  features: [navigation.tabs, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to the dark scheme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to the light scheme}
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
extra_css: [assets/site.css]
extra_javascript:
  - {path: assets/site.js, type: module}
extra:
  generator: false
