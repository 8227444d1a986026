name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: ci/package.sh --tarball
      - name: The tag names this version
        run: test -f "build/forall-fuzz-${GITHUB_REF_NAME#v}-linux-x86_64.tar.xz"
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: |
            build/forall-fuzz-*.tar.xz
            build/forall_fuzz-*.whl

  publish:
    needs: build
    # The oldest system that the packages are for.
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: python3 -m venv venv && venv/bin/pip install ./*.whl && venv/bin/forall-fuzz doctor
      - run: mkdir tarball && tar -xf ./*.tar.xz -C tarball --strip-components 1 && tarball/bin/forall-fuzz doctor
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./*.whl ./*.tar.xz --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
