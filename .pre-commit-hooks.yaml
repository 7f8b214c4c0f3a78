- id: scan
  name: plangrec scan
  description: Finds files whose content does not match their extension.
  entry: plangrec scan
  language: python
  types: [text]
  require_serial: true

- id: fences
  name: plangrec fences
  description: Names the language of untagged code blocks in Markdown. With --fix, writes the tags.
  entry: plangrec fences
  language: python
  types: [markdown]
  require_serial: true
