name: App Walker
description: Walk a running web app, compare it with a baseline, and fail on new bugs.
branding:
  icon: compass
  color: green

inputs:
  url:
    description: The running app.
    required: true
  baseline:
    description: A baseline file in the repository. Without one, every finding counts as new.
    default: ""
  fail-on:
    description: The mildest severity that fails the job (blocker, major, minor or never). Default major.
    default: ""
  min-coverage:
    description: The job is inconclusive where under this percentage of the controls that were seen got a try.
    default: ""
  args:
    description: More flags for `appwalker walk`, with shell quoting and no expansion.
    default: ""
  password:
    description: The password for `--username`. Give it from a secret.
    default: ""
  model:
    description: A model to guide the walk. Without one, the walk is mechanical.
    default: ""
  model-base-url:
    description: The model's OpenAI-compatible API.
    default: ""
  model-api-key:
    description: The model's key. Give it from a secret.
    default: ""
  name:
    description: Names the artifact and the comment. Give each walk of one workflow its own.
    default: appwalker
  comment:
    description: Keep one comment on the pull request up to date. It needs write access to pull requests.
    default: "true"
  token:
    description: Writes the comment.
    default: ${{ github.token }}

outputs:
  signal:
    description: pass, fail or inconclusive.
    value: ${{ steps.walk.outputs.signal }}
  out:
    description: The folder with the reports, junit.xml and findings.sarif.
    value: ${{ steps.walk.outputs.out }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install App Walker
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/appwalker-venv"
        "$RUNNER_TEMP/appwalker-venv/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"

    - id: walk
      name: Walk
      shell: bash
      env:
        URL: ${{ inputs.url }}
        ARGS: ${{ inputs.args }}
        APPWALKER_BASELINE: ${{ inputs.baseline }}
        APPWALKER_FAIL_ON: ${{ inputs.fail-on }}
        APPWALKER_MIN_COVERAGE: ${{ inputs.min-coverage || env.APPWALKER_MIN_COVERAGE }}
        PASSWORD: ${{ inputs.password }}
        APPWALKER_MODEL: ${{ inputs.model || env.APPWALKER_MODEL }}
        APPWALKER_MODEL_BASE_URL: ${{ inputs.model-base-url || env.APPWALKER_MODEL_BASE_URL }}
        APPWALKER_MODEL_API_KEY: ${{ inputs.model-api-key || env.APPWALKER_MODEL_API_KEY }}
      run: |
        out=$(mktemp -d "$RUNNER_TEMP/appwalker-out.XXXXXX")
        export APPWALKER_PASSWORD=${PASSWORD:-${APPWALKER_PASSWORD:-}}
        # xargs obeys quotes and expands nothing. It writes to a file so that a stray quote stops the step.
        xargs -r printf '%s\0' <<<"$ARGS" >"$out.args"
        readarray -d '' extra <"$out.args"
        status=0
        "$RUNNER_TEMP/appwalker-venv/bin/appwalker" walk "$URL" "${extra[@]}" --out "$out" || status=$?
        case $status in 0) signal=pass ;; 1) signal=fail ;; *) signal=inconclusive ;; esac
        if [ ! -f "$out/summary.md" ]; then
          printf '## App Walker\n\n**Inconclusive: the walk did not start.** The log says why.\n' >"$out/summary.md"
        fi
        cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
        printf 'status=%s\nsignal=%s\nout=%s\n' "$status" "$signal" "$out" >>"$GITHUB_OUTPUT"

    - id: upload
      name: Upload the report
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.walk.outputs.out }}
        overwrite: true

    - id: comment
      name: Comment on the pull request
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        OUT: ${{ steps.walk.outputs.out }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        NAME: ${{ inputs.name }}
        APPWALKER_GITHUB_REPO: ${{ github.repository }}
        APPWALKER_GITHUB_API_URL: ${{ github.api_url }}
        APPWALKER_GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        { cat "$OUT/summary.md"; printf '\n[The whole report](%s)\n' "$REPORT_URL"; } >"$OUT.md"
        # A fork's token may not write, and that must not change the answer.
        "$RUNNER_TEMP/appwalker-venv/bin/appwalker" comment "$OUT.md" --pr "$PULL_REQUEST" --name "$NAME" ||
          echo "::warning::App Walker could not write its comment. The job's summary has the same text."

    - id: conclude
      name: Conclude
      shell: bash
      env:
        STATUS: ${{ steps.walk.outputs.status }}
      run: exit "$STATUS"
