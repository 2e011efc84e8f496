- id: stepcheck
  name: stepcheck
  description: Checks the mathematics of LaTeX and Markdown documents.
  entry: stepcheck check --format concise --force-exclude --allow-unchecked
  language: python
  files: (?i)\.(tex|ltx|latex|rnw|md|markdown|rmd|qmd|rst|ipynb)$
  require_serial: true
