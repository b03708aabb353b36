#!/usr/bin/env bash
# The action's first step. It installs the program, and tells the other steps through its outputs
# where that is, what kind of run this is, and what the cache and the snapshot are called.
# These scripts keep to bash 3.2, which macOS has.
set -euo pipefail

refuse() {
    echo "::error title=anchorwatch::$1"
    exit 2
}

[[ $INPUT_GATE == true || $INPUT_GATE == false ]] || refuse "the input 'gate' must be true or false"
[[ $INPUT_BUILD == true || $INPUT_BUILD == false ]] || refuse "the input 'build' must be true or false"
[[ $INPUT_BUILD == false || -n $INPUT_SOURCE_DIR ]] ||
    refuse "the input 'build' needs 'source-dir', the folder with conf.py"

# A folder of its own leaves the job's Python as it is.
folder=$(mktemp -d "$RUNNER_TEMP/anchorwatch.XXXXXX")
if [[ -n $INPUT_WHEEL ]]; then
    # With -I, no file of the checkout can pass for pip.
    python=python3
    [[ $RUNNER_OS != Windows ]] || python=python
    "$python" -I -m pip install --quiet --no-index --no-compile --target "$folder" -- "$INPUT_WHEEL"
    # On Windows, bin/ has only pip's launcher, which would not find the package in this folder.
    program=$folder/bin/anchorwatch
    [[ $RUNNER_OS != Windows ]] || program=$folder/libexec/anchorwatch/anchorwatch.exe
elif [[ $RUNNER_OS == Linux ]]; then
    # GitHub has fetched the whole repository that holds the action.
    program=$("$GITHUB_ACTION_PATH/../../bootstrap" build)
    make -s -C "${program%/*}" install-data "prefix=$folder/prefix" "extensiondir=$folder" >/dev/null
else
    refuse "on $RUNNER_OS, give the input 'wheel'; the program is compiled only on Linux"
fi

commit=$GITHUB_SHA
case $GITHUB_EVENT_NAME in
pull_request | pull_request_target | merge_group)
    run=change
    commit=$BASE_COMMIT
    ;;
schedule) run=default-branch ;;
*) [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]] && run=default-branch || run=other ;;
esac
# The event may name an older base than the one that GitHub's merge commit was made on. A commit
# names its parents in a clone of depth 1 too.
if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD 2>/dev/null) == "$GITHUB_SHA" ]]; then
    commit=$(git cat-file commit HEAD | awk '/^$/ { past = 1 } !past && $1 == "parent" && !n++ { print $2 }')
fi
case $INPUT_GATE/$run in
true/change) gate=judge ;;
true/default-branch) gate=keep ;;
*) gate= ;;
esac

# Each built folder has a cache of its own. A saved cache cannot be replaced, so every run saves
# under a new key, and restores the newest that has the same prefix.
name=anchorwatch-links-$(printf %s "$INPUT_DIR" | cksum | cut -d' ' -f1)
snapshot=anchorwatch-snapshot-1-$(printf '%s\n' "$INPUT_DIR" "$INPUT_SOURCE_DIR" | cksum | cut -d' ' -f1)
[[ $INPUT_BUILD == false ]] || snapshot=built-$snapshot
key=$snapshot-${commit:-unknown}
# Another commit's snapshot could excuse a fault that was mended. But the base of a merge queue's
# later entries is the entry before, which has none, so they take the newest of the default branch.
[[ $QUEUE_BRANCH == "refs/heads/$DEFAULT_BRANCH" ]] && key_prefix=$snapshot- || key_prefix=$key
mkdir -p "$RUNNER_TEMP/$name"
rm -f "$RUNNER_TEMP/$snapshot"
cat >>"$GITHUB_OUTPUT" <<END
program=$program
packages=$folder
run=$run
gate=$gate
snapshot=$RUNNER_TEMP/$snapshot
snapshot-key=$key
snapshot-key-prefix=$key_prefix
cache-folder=$RUNNER_TEMP/$name
cache-key-prefix=$name-
cache-key=$name-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT-$RANDOM$RANDOM
END
