name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm test
      - run: npm run lint
      - run: npm run test:kills
      - run: npm run test:search
      - run: npm run test:install
      - run: npm run test:agents
      - run: ${{ runner.os == 'Linux' && 'xvfb-run -a ' || '' }}npm run test:editor

  packages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm run package -- all
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: '*.vsix'
