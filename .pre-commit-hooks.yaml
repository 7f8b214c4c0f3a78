- id: scan
  name: plangrec scan
  description: Finds files whose content does not match their extension.
  entry: plangrec scan
  language: python
  types: [file]
  require_serial: true

- id: fences
  name: plangrec fences
  description: Names the language of untagged code blocks in docs. With --fix, writes the tags.
  entry: plangrec fences
  language: python
  files: '(?i)\.(md|markdown|mdown|mkd|mdx|qmd|rmd|ipynb)$'
  require_serial: true
