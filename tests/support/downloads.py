"""Downloads and rosters as course platforms write them, and two exercises that check quickly."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

CHECKS = """
from pathlib import Path
from komorebi.course.authoring import Exercise, WrongResult

HERE = Path(__file__).parent

def check(trial):
    answer = trial._answer.read_text()
    if "broken" in answer:
        raise KeyError("a slip in the check")
    if "right" not in answer:
        raise WrongResult(f"Not so: {answer.strip()}")

EXERCISES = [
    Exercise(id=id, title="Say so", file_name="answer.py", check=check,
             starter=HERE / "starter.py", solution=HERE / "solution.py")
    for id in ("90.1", "90.2")
]
"""
OWN = ["--exercises", "private", "--lessons", "90", "--no-sandbox"]

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (501),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Alpha, A",71,s1,aa,One,,
"Beta, B",72,s2,bb,One,,
"Gamma, Zoë",73,s3,zg,One,,
"Student, Test",99,,0123456789abcdef0123456789abcdef01234567,One,,
"""
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)",\
"Feedback comments"
"Participant 5","A Alpha",aa@example.org,"Submitted for grading -  - ",,100.00,-,
"Participant 6","B Beta",bb@example.org,"Submitted for grading - 3 mins late -  - ",,100.00,-,"Two
lines"
"Participant 7","Zoë Gamma",zg@example.org,"No submission",,100.00,-,
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Total [Total Pts: up to 14 Score] |1",\
"Week 0 [Total Pts: 10 Score] |2","Week 1 [Total Pts: 4 Score] |3"
"Alpha","A","aa","7","7",""
"Beta","B","b_b","","","Needs Grading"
"Gamma","Zoë","zg","","",""
"""


def write_exercises():
    folder = Path("private")
    folder.mkdir()
    (folder / "checks.py").write_text(CHECKS)
    (folder / "starter.py").write_text("todo\n")
    (folder / "solution.py").write_text("right_and_secret\n")


def work(first="todo", second="todo", kind="code"):
    """A notebook's bytes. An answer passes if it holds the word "right"."""
    cells = [
        {"cell_type": kind, "source": f"%%exercise {id}\n{answer}"}
        for id, answer in (("90.1", first), ("90.2", second))
    ]
    return json.dumps({"cells": cells}).encode()


def zipped(files):
    data = BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)
    return folder


def write_roster(text, name="roster.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def receipt(name, username):
    return f"Name: {name} ({username})\r\nAssignment: Week 1\r\n".encode()


# In each, Alpha has both answers right, Beta one and late, and Gamma hands in nothing.
DOWNLOADS = {
    "Canvas": {
        "alphaa_71_9001_work.ipynb": work("right_1"),
        "alphaa_71_10002_part_2_3_b.ipynb": work(second="right_2"),
        "betab_LATE_72_9003_work-1.zip": zipped({"in/work.ipynb": work("right_3", "no")}),
    },
    "Moodle": {
        "A Alpha_5_assignsubmission_file_/work.ipynb": work("right_1"),
        "A Alpha_5_assignsubmission_file_/deep/2.ipynb": work(second="right_2"),
        "B Beta_6_assignsubmission_file/work.ipynb": work("right_3", "no"),
    },
    "Moodle, flat": {
        "A Alpha_5_assignsubmission_file_work.ipynb": work("right_1"),
        "A Alpha_5_assignsubmission_file_2.ipynb": work(second="right_2"),
        "B Beta_6_assignsubmission_file_work.zip": zipped({"w.ipynb": work("right_3", "no")}),
    },
    "Blackboard": {
        "Week 1_aa_attempt_2026-08-30-09-00-00.txt": receipt("A Alpha", "aa"),
        "Week 1_aa_attempt_2026-08-30-09-00-00_z.ipynb": work("right_1", "no"),
        "Week 1_aa_attempt_2026-09-01-10-11-12.txt": receipt("A Alpha", "aa"),
        "Week 1_aa_attempt_2026-09-01-10-11-12_a.ipynb": work(second="right_2"),
        "Week 1_b_b_attempt_2026-09-02-00-00-01.txt": receipt("B Beta", "b_b"),
        "Week 1_b_b_attempt_2026-09-02-00-00-01_work.ipynb": work("right_3", "no"),
    },
}
ROSTERS = {"Canvas": CANVAS, "Moodle": MOODLE, "Moodle, flat": MOODLE, "Blackboard": BLACKBOARD}
