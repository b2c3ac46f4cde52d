"""The course's protocol in Python values, and the class tournament: `boardjudge-class --help`."""
