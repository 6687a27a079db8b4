name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  package:
    runs-on: ubuntu-latest
    container:
      # Its glibc is the oldest that the tarball runs on.
      image: buildpack-deps:bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Make and try the packages
        run: |
          tarball=$(scripts/package)
          scripts/check-package "$tarball"
          test "$(build/bin/cowork-host --version)" = "cowork-host ${GITHUB_REF_NAME#v}"
          cpack --config build/CPackConfig.cmake -G DEB -B build
          mkdir release
          cp "$tarball" build/*.deb release
          cd release
          sha256sum -- *.tar.gz *.deb >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release
  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
