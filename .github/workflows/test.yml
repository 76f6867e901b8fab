# Tests every change, and publishes the site that passed on main.
# To publish, set Pages > Source to "GitHub Actions" in the repository's settings.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: test (${{ matrix.stage }})
    runs-on: ubuntu-latest
    # Debian packages all three browsers, and the tests install them when they run as root.
    container:
      image: rust:1.95-trixie
      options: --shm-size=1g
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        stage: [lint, native, browser]
    env:
      # Firefox will not run as root in a home folder that another user owns.
      HOME: /root
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.stage }}
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - run: cargo xtask test ${{ matrix.stage }}
      - if: matrix.stage == 'browser' && failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results
          path: test-results
          retention-days: 7
      - if: matrix.stage == 'browser' && github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
