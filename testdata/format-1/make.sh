#!/bin/sh
# Usage: make.sh BINARY FOLDER
#
# Writes the games, their facts and the tournaments into a new folder. Those beside this script
# were written by the release at commit 5786464. A later release needs --private for --pending.
set -eu
binary=$(realpath "$1")
source=$(realpath "$(dirname "$0")")
mkdir "$2"
cd "$2"
cp "$source"/*.ron .

judge() { "$binary" "$@" >/dev/null; }

# An agent that answers its first requests with its arguments, and then ends, which is a forfeit.
cat >agent.sh <<'END'
for answer; do read -r request && printf '%s\n' "$answer"; done
read -r request
END

game=diplomacy-master.json
judge new $game --rules 2000 --last-year 1905
judge orders $game -e 'France: A Par - Bur; A Mar - Peidmont; F Bre - Mun; good luck, all'
judge orders $game -e 'Germany: Munich to Ruhr; A Ber - Mun; F Kie - Hol  # as promised'
judge orders $game -e 'England: F Lon - Nth; A Lvp - Yor' -e 'Russia: F StP/sc - Bot'
judge next $game --force
judge resign $game Italy
judge next $game --force -e 'A Ruh - Bur; A Mun S A Ruh - Bur; A Yor - Nwy; F Nth C A Yor - Nwy'
judge next $game --force -e 'France: A Bur - Gas'
judge next $game --force -e 'Germany: build A Ber' -e 'England: waive'
judge amend $game --phase F1901R -e 'France: A Bur - Pic' --write
judge edit $game 'remove Ven' 'add Austria: A Ven' 'centre Austria: Ven'
judge next $game --force -e 'A Ven - Rom'
judge undo $game
judge orders $game -e 'Austria: A Ven - Tus'
judge next $game --force
judge undo $game
judge restore $game 2
judge orders $game -e 'France: A Pic - Bel; A Mar - Mos; see you in Munich' -e 'Turkey: ank-bla'
judge orders $game --as Russia -e ''

game=diplomacy-agents.json
judge play --variant island.ron --seed 3 --max-years 2 --out $game --agent greedy \
    --agent "NORTH=cmd:sh agent.sh
        '{\"orders\": \"A Hil - Mar; F Cov - Bay\", \"messages\": [{\"text\": \"Peace à tous\"}]}'
        '{\"orders\": \"dance\", \"messages\": [{\"to\": [\"WEST\"], \"text\": \"Help me\"}]}'"

game=diplomacy-draw.json
judge new $game --variant island.ron
judge next $game --force -e 'F Isl - Bay'
judge end $game --concede West
judge undo $game
judge next $game --force -e 'A Hil - Mar'
judge end $game --draw North,South

# Another judge's record, in which a standoff in the Market let North in.
game=diplomacy-upheld.json
cat >record.json <<'END'
{"id": "club-7", "map": "coast", "phases": [
 {"name": "S1901M",
  "state": {"units": {"NORTH": ["A HIL", "F COV"], "SOUTH": ["A VAL", "F DOC"]},
            "centers": {"NORTH": ["HIL", "COV"], "SOUTH": ["VAL", "DOC"]}},
  "orders": {"NORTH": ["A HIL - MAR", "F COV H"], "SOUTH": ["A VAL - MAR", "F DOC - BAY"]},
  "messages": [{"sender": "NORTH", "recipient": "SOUTH", "time_sent": 1700000000000000,
                "phase": "S1901M", "message": "The Market is mine."}]},
 {"name": "F1901M",
  "state": {"units": {"NORTH": ["A MAR", "F COV"], "SOUTH": ["A VAL", "F BAY"]},
            "centers": {"NORTH": ["HIL", "COV"], "SOUTH": ["VAL", "DOC"]}},
  "orders": {}}]}
END
judge fork record.json $game --variant coast.ron
judge next $game --force -e 'F Bay - Doc'
judge undo $game

game=monopoly-master.json
judge new $game --variant monopoly-us --players Ann,Bob,Zoë --last-turn 40 \
    --option 'free_parking: Pot(500)' --option 'opening_throw: false'
judge next $game --dice 1+2
judge orders $game -e 'Ann: build Boardwalk; hmm; I buy it'
judge next $game
judge next $game --dice 2+4
judge next $game -e decline
judge next $game --sold 'Zoë 70'
judge next $game --dice 3+4 --card 'go to jail'
judge edit $game 'cash Ann: +200' 'deed Ann: orange' 'buildings orange: 2' 'mortgage Baltic' \
    'card Bob: Chance'
judge next $game -e 'Bob: offer Ann: Chance card, 20 for Baltic'
judge next $game -e accept
judge next $game --dice 3+4
judge amend $game --dice 2+4 --write
judge next $game -e buy --dice 4+6
judge resign $game Zoë
judge undo $game
judge resign $game Zoë
judge orders $game -e 'Ann: sell 1 Boardwalk; what a game; bid $30'

game=monopoly-agents.json
judge play --variant sunday.ron --players Ann,Bob,Cy --seed 5 --max-turns 12 --out $game \
    --agent greedy --agent random --agent "cmd:sh agent.sh
        '{\"orders\": \"pass\", \"messages\": [{\"text\": \"Good luck\"}]}'
        '{\"orders\": \"bid lots\", \"messages\": [{\"to\": [\"Ann\"], \"text\": \"A trade?\"}]}'"

game=monopoly-seeded.json
judge new $game --variant monopoly-short --seed 7 --option 'speed_die: true'
judge next $game
judge next $game
judge next $game -e buy
judge end $game --concede P2
judge undo $game

# Runs a command on a copy of a game, and adds a line to the game's facts with what is then shown.
fact() {
    cp "$1.json" copy.json
    # shellcheck disable=SC2086
    judge $2
    shown=$("$binary" show copy.json --json --history --pending)
    printf '{"after":"%s","shown":%s}\n' "$2" "$shown" >>"$1.facts.jsonl"
}

# Takes a game's name, the number of its cut-off lines, and a command that goes on with it.
facts() {
    fact "$1" 'show copy.json'
    for number in $(seq "$2"); do fact "$1" "restore copy.json $number"; done
    fact "$1" "$3"
}

facts diplomacy-master 3 'next copy.json --force'
facts diplomacy-agents 0 'next copy.json --force'
facts diplomacy-draw 1 'undo copy.json'
facts diplomacy-upheld 1 'next copy.json --force'
facts monopoly-master 2 'next copy.json'
facts monopoly-agents 0 'next copy.json --force --seed 1'
facts monopoly-seeded 1 'next copy.json'

tournament() { judge tournament --agent greedy --agent random --max-turns 4 "$@"; }
tournament --variant island.ron --games 2 --out tournament-island
tournament --variant monopoly-us --games 1 --out tournament-monopoly
tournament --variant Hundred --games 1 --out tournament-hundred

rm agent.sh record.json copy.json ./*.ron
