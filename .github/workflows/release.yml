name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      TOLLGATE_DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: tollgate-*
          merge-multiple: true
          path: dist/release
      - run: scripts/release-extras dist/release "$GITHUB_REF_NAME" "$TOLLGATE_DOWNLOAD_URL"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/release/*
