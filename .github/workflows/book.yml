name: Test and publish the book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  # Nothing needs this job: it tests the book's conventions, which another edition may not follow.
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
          cache: npm
      - run: make test test-slow

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version-file: package.json
          cache: npm
      - run: make html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - name: Add the Chinese notebooks to those for Colab
        run: test ! -d _build/html/zh || cp -r _build/html/zh/notebooks _build/html/notebooks/zh
      - uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: _build/html/notebooks

  pages:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Colab opens notebooks only from a repository, and needs the copies that install the library.
  colab:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: notebooks
          path: ${{ runner.temp }}/notebooks
      - name: Add a commit to the colab branch
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          if git fetch origin colab; then
            git switch --create colab FETCH_HEAD
          else
            git switch --orphan colab
          fi
          git --work-tree "$RUNNER_TEMP/notebooks" add --all
          git commit --allow-empty --message "Publish the notebooks of $GITHUB_SHA"
          git push origin colab
