# Publishes the site with GitHub Pages. Copy it to .github/workflows/.
name: Pages

on:
  push:
    branches: [main]

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - id: pages
        uses: actions/configure-pages@v6
      - uses: OWNER/driftpress@main
        with:
          build: true
          out: _site
          base-url: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          # Such as .well-known/, from templates/static/.
          include-hidden-files: true
      - id: deploy
        uses: actions/deploy-pages@v5
