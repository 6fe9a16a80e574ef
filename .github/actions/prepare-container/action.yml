name: Prepare the container
description: Adds what the checks need to the official Rust image

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        apt-get update
        apt-get install -y python3-venv
        rustup component add clippy rustfmt
        # The checkout belongs to another user than the container's, so git would refuse it.
        git config --global --add safe.directory "$PWD"
        # The image sets no locale, and some tests have accents in their file names.
        echo "LANG=C.UTF-8" >> "$GITHUB_ENV"
