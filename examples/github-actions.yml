# Copy to .github/workflows/extraction.yml, and change the paths to your own.
name: Extraction quality
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Set this repository variable to a git URL or a wheel of muc-score.
      - run: pip install "$SOURCE"
        env:
          SOURCE: ${{ vars.MUC_SCORE_SOURCE }}
      - run: |
          muc-score check -k examples/key.txt examples/response.txt \
            --baseline examples/baseline.json --max-drop 0.5 \
            --junit muc-score.xml --format markdown >> "$GITHUB_STEP_SUMMARY"
      # For a model that samples, fail only on a fall that is beyond its noise. That takes about
      # ten messages or more. With --shared-only, the key may grow without a new baseline.
      - if: hashFiles('evals/baseline.json') != ''
        run: >
          muc-score check -k evals/key.jsonl evals/response.jsonl --baseline evals/baseline.json
          --alpha 0.05 --shared-only --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: muc-score
          path: muc-score.xml
