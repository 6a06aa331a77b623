/** The programs that stand between a publisher and git. They read their facts from files beside the hooks. */
import { SESSION_TRAILER } from "../../../shared/attribution.ts";

/** Git reads hooks from one directory, so each of a client's needs a stand-in there that calls the user's own. */
export const CLIENT_HOOKS: readonly string[] = [
  ...["pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-commit"],
  ...["applypatch-msg", "pre-applypatch", "post-applypatch", "sendemail-validate"],
  ...["pre-rebase", "post-rewrite", "post-checkout", "post-merge", "pre-push"],
  ...["pre-auto-gc", "reference-transaction", "post-index-change"],
];

/** Takes our `core.hooksPath` out of the variables, and leaves any that the publisher has added. */
const FORGET_HOOKS = String.raw`forget_hooks() {
  index=$(cat "$here/index")
  [ "$(printenv "GIT_CONFIG_VALUE_$index")" != "$here" ] || export "GIT_CONFIG_KEY_$index=chant.hooksPath"
}`;

/** `pass_screen` takes the URL, and on stdin a line `<id> <ref>` for each tip that goes and `^<id>` for each that is there. */
const PASS_SCREEN = String.raw`tips_at() { git ls-remote --heads --tags -- "$1" < /dev/null | awk '{ print "^" $1 }'; }

pass_screen() {
  ask=$(mktemp -d "$here/pushes/XXXXXX") || return
  { printf '%s\0' "$PWD" "$1"; cat; } > "$ask/draft" && mv "$ask/draft" "$ask/request" || return
  # The verdict is empty if the push may go. Nothing goes once chant has ended.
  until [ -e "$ask/verdict" ]; do
    [ -d "$ask" ] && kill -0 "$(cat "$here/pid")" && sleep 0.02 || return
  done
  cat "$ask/verdict" >&2 && [ ! -s "$ask/verdict" ]
}`;

/** Comes first on PATH and in git's exec path, so that `--no-verify` or another `core.hooksPath` skips no screen. */
export const GIT: string = String.raw`#!/bin/sh
here=$(dirname "$(dirname "$0")") verb= is_value=
real=$(PATH=$(cat "$here/path") command -v git)
${FORGET_HOOKS}
${PASS_SCREEN}

# Every push packs its objects by this command, whichever git it began with.
if [ "$1 $2 $3 $4" = "pack-objects --all-progress-implied --revs --stdout" ]; then
  revisions=$(cat)
  printf '%s\n' "$revisions" | pass_screen "" && printf '%s\n' "$revisions" | "$real" "$@"
  exit
fi

for word; do
  shift
  case $verb:$is_value:$word in
  :yes:*) is_value= ;;
  ::-[cC] | ::--git-dir | ::--work-tree | ::--namespace | ::--config-env) is_value=yes ;;
  ::-*) ;;
  ::push) verb=push && set -- "$@" -c "core.hooksPath=$here" ;;
  ::*) verb=$word ;;
  push::--no-veri*) export CHANT_SKIP_OWN_HOOK=1 && continue ;;
  esac
  set -- "$@" "$word"
done
# Tools that install hooks ask these where to put them.
case $verb in config | rev-parse | lfs) forget_hooks ;; esac
exec "$real" "$@"
`;

/** `git lfs push` uploads with no hook. What it names is screened as a push of those commits. */
export const GIT_LFS: string = String.raw`#!/bin/sh
here=$(dirname "$(dirname "$0")") remote= tips= is_all=
${PASS_SCREEN}

real=$(PATH=$(cat "$here/path") command -v git-lfs)
[ "$1" = push ] || exec "$real" "$@"
shift
for word; do
  case $word in
  -a | --all) is_all=yes ;;
  -d | --dry-run | -h | --help) ;;
  -*) echo "chant can't screen git lfs push $word, so name the refs as arguments" >&2 && exit 1 ;;
  *) if [ -z "$remote" ]; then remote=$word; else tips="$tips $(git rev-parse "$word")" || exit; fi ;;
  esac
done
[ -n "$tips" ] || [ -z "$is_all" ] || tips=$(git rev-parse --branches --tags)
url=$(git remote get-url --push -- "$remote" 2>/dev/null) || url=$remote
{ printf '%s\n' $tips; tips_at "$url"; } | pass_screen "$url" && exec "$real" push "$@"
`;

export const HOOK: string = String.raw`#!/bin/sh
here=$(dirname "$0") name=$(basename "$0")
session=$(cat "$here/session") started=$(cat "$here/started")
${FORGET_HOOKS}
${PASS_SCREEN}
# Each push on the way here, as from a repository to its submodule, has named our hooks once more.
own=$(
  forget_hooks
  while hook=$(git rev-parse --git-path "hooks/$name" 2>/dev/null) && [ "$hook" -ef "$0" ]; do
    fewer=${"$"}{GIT_CONFIG_PARAMETERS%\'core.hooksPath\'=*}
    [ "$fewer" != "$GIT_CONFIG_PARAMETERS" ] || exit
    export GIT_CONFIG_PARAMETERS="$fewer"
  done
  printf '%s' "$hook"
)
run_own() { if [ -x "$own" ]; then "$own" "$@"; fi; }
is_ours_to_mark() { [ -n "$session" ] && git cat-file --batch-check < "$here/earlier" | grep -q ' commit '; }
is_rebasing() { [ -d "$(git rev-parse --git-path rebase-merge)" ]; }

# A commit that was only fetched or rebased keeps its author's date and its subject, and stays its author's.
made_since() {
  { sed 's/^/^/' "$here/earlier"; echo '^FETCH_HEAD'; cat; } |
    git rev-list --ignore-missing --no-commit-header --format='%H %at %s' --stdin --not --remotes |
    while read -r id time subject; do
      [ "$time" -lt "$started" ] || grep -qxF -- "$time $subject" "$here/recent" || echo "$id"
    done
}

# Git LFS installs its hook in a new clone by itself, unless it finds one there, as it does ours.
run_own_pre_push() {
  large=$(ls "$(git rev-parse --git-common-dir)/lfs/objects" 2>/dev/null)
  if [ ! -e "$own" ] && [ -n "$large" ]; then git lfs pre-push "$@"; else run_own "$@"; fi
}

# Git gives a line for each ref: its name and id here, which may hold spaces, then those on the remote.
describe_push() {
  printf '%s\n' "$updates" | awk 'NF > 2 { print $(NF - 2), $(NF - 1); print "^" $NF }'
  tips_at "$2"
}

case $name in
prepare-commit-msg | commit-msg | applypatch-msg)
  run_own "$@" || exit
  if is_rebasing || ! is_ours_to_mark; then exit 0; fi
  [ -z "$(tail -c 1 "$1")" ] || echo >> "$1"
  git interpret-trailers --in-place --no-divider --if-exists addIfDifferent --if-missing add \
    --trailer "${SESSION_TRAILER}: $session" "$1"
  ;;
pre-push)
  updates=$(cat)
  tips=$(printf '%s\n' "$updates" | awk 'NF > 2 && $(NF - 1) !~ "^refs/notes/" { print $(NF - 2) }')
  made=$(is_ours_to_mark && { [ -z "$tips" ] || echo "$tips"; } | made_since)
  for commit in $made; do
    git log -1 --format='%(trailers:key=${SESSION_TRAILER},valueonly)' "$commit" | grep -qxF -- "$session" && continue
    echo "the commit $commit lacks the trailer ${SESSION_TRAILER}: $session, so nothing was pushed" >&2
    exit 1
  done
  describe_push "$@" | pass_screen "$2" || exit
  [ -z "$CHANT_SKIP_OWN_HOOK" ] || exit 0
  { [ -z "$updates" ] || printf '%s\n' "$updates"; } | run_own_pre_push "$@"
  ;;
*) run_own "$@" ;;
esac
`;
