#!/usr/bin/env bash
# The action's two runs of the program. "check.sh snapshot" writes the snapshot, offline.
# "check.sh links" prints annotations, adds to the job summary, and exits as the program did.
set -euo pipefail

refuse() {
    echo "::error title=anchorwatch::$1"
    exit 2
}

# The runner empties its temporary folder after the job, and a later step reads the report.
work=$(mktemp -d "$RUNNER_TEMP/anchorwatch.XXXXXX")

# xargs splits words and heeds quotes, but unlike the shell it expands and runs nothing.
add_arguments() {
    [[ $INPUT_ARGUMENTS == *[![:space:]]* ]] || return 0
    xargs printf '%s\0' <<<"$INPUT_ARGUMENTS" >"$work/words" ||
        refuse "the input 'arguments' has a quote that is not closed on its line"
    while IFS= read -r -d '' word; do
        options+=("$word")
    done <"$work/words"
}

# Sets status.
run() {
    # On Windows, Git's bash would rewrite each word that looks like a path, such as the pattern /api/.
    local -x MSYS_NO_PATHCONV=1 MSYS2_ARG_CONV_EXCL='*'
    status=0
    if [[ $INPUT_BUILD == true ]]; then
        local python=python3
        [[ $RUNNER_OS != Windows ]] || python=python
        "$python" "$GITHUB_ACTION_PATH/build.py" "${options[@]}" || status=$?
    else
        "$PROGRAM" ${INPUT_DIR:+"--dir=$INPUT_DIR"} ${INPUT_SOURCE_DIR:+"--source-dir=$INPUT_SOURCE_DIR"} \
            "${options[@]}" || status=$?
    fi
}

if [[ $1 == snapshot ]]; then
    # A scheduled run finds that of the push, and a saved key cannot be saved again.
    [[ ! -f $SNAPSHOT ]] || exit 0
    options=("--output=$work/unread")
    add_arguments
    options+=(--offline "--write-snapshot=$SNAPSHOT")
    run
    [[ -f $SNAPSHOT ]] || refuse "the snapshot was not written; the lines above say why"
    echo "is-new=true" >>"$GITHUB_OUTPUT"
    exit 0
fi

options=(--format=github "--report=markdown:$work/summary" "--report=json:$work/json")
case $INPUT_CACHE in
true) options+=("--cache=$CACHE_FOLDER/cache") ;;
false) ;;
*) refuse "the input 'cache' must be true or false" ;;
esac
if [[ $GATE == judge && -f $SNAPSHOT ]]; then
    options+=("--since=$SNAPSHOT")
elif [[ $GATE == judge ]]; then
    lack="There is no snapshot of this change's base, so every link is checked and old faults count too."
    lack+=" The action keeps one on each push to the default branch, and on each scheduled run."
    echo "::warning title=anchorwatch::$lack"
    printf '%s\n\n' "$lack" >>"$GITHUB_STEP_SUMMARY"
fi
add_arguments
run
[[ ! -f $work/summary ]] || cat "$work/summary" >>"$GITHUB_STEP_SUMMARY"
# A run that finds an error exits 1 even if it did not finish. Only its summary tells the two apart.
outcome=$status
grep -qs '^ "summary": .*"complete": *true' "$work/json" || outcome=2
printf '%s\n' "status=$outcome" "report=$work/summary" >>"$GITHUB_OUTPUT"
exit "$status"
