"""From a rubric and a submission to marks.

`rubrics` gives verified questions, and `submissions` gives each student's files. For each question,
`alignment` finds the student's route, `similarity` says which milestone each of its lines is, and `scoring`
turns that into marks. `answers` adds the doubts, and `script` shares the lines among the questions.

The terms used throughout:
    stage     a milestone, or the goal; its `place` is its number, and the start's is -1
    working   a student's lines on one question
    route     those of the lines that lead from the start
    hop       one step of a route, with its verdict
    track     the value that a line has: the start's, or that of an earlier slip
    aside     a calculation beside the route, on a part of one of its lines
    form      how a line is written, whatever its value
    padding   the start or the goal again, with something put in that cancels
    script    one student's marks on all the questions
"""
