"""The course's `config`: what goes into `monopoly.log`, in the working folder."""

n_players = 2

_SECTIONS = "pay buy bstm auction cards state dice board win_condition turn jail win"
verbose = {section: section != "state" for section in _SECTIONS.split()}


def log(section: str, message: object) -> None:
    if verbose.get(section):
        with open("monopoly.log", "a", encoding="utf-8") as file:
            print(message, file=file)
