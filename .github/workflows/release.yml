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
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v4
        with:
          pattern: tollgate-*
          merge-multiple: true
          path: dist/release
      - run: sha256sum tollgate-* >SHA256SUMS
        working-directory: dist/release
      - name: Give install.sh this release's address
        run: sed "s|^\(address=.*:-\)|\1$TOLLGATE_DOWNLOAD_URL|" scripts/install.sh >dist/release/install.sh
      - run: npm pack --pack-destination dist/release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/release/*
