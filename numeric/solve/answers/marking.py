"""Compares students' numbers with the key. A slip is charged once, and rounding is never charged."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from numeric.solve.answers.findings import AnswerFinding, AnswerVerdict, MarkedAnswers, MarkedClass
from numeric.solve.answers.ranges import Box, scales_between
from numeric.solve.answers.scheme import AnswerScheme
from numeric.solve.answers.sheet import StudentAnswers, read_scripts
from numeric.solve.answers.slips import Miscalculation, divisor_ratios
from numeric.solve.answers.stages import DEVIATES, SCALE, WorkingStage
from numeric.solve.answers.stated import Choice, Numbers, stated_choice, stated_numbers
from numeric.solve.key import Key
from numeric.solve.rules import best
from stepcheck.errors import InputError
from stepcheck.text import counted, listed
from stepcheck.writing.progress import track

MOST_VARIABLES = 20
_TELLING_FIGURES = 3
"""To so many figures, a number that matches a slip is that slip, and no accident of unseen rounding."""
_TRUSTED = 0.01
"""The share by which rounding of an unknown kind may move an answer before a person has to look at it."""


def check_answers(key: Key, path: Path | str) -> MarkedClass:
    if len(key.fit.variables) > MOST_VARIABLES:
        raise InputError(f"{path}: answers are checked for exercises of at most {MOST_VARIABLES} variables")
    scheme = AnswerScheme(key)
    scripts, notes = read_scripts(
        Path(path), [name for name in scheme.stages if name not in (SCALE, DEVIATES)]
    )
    marked = [
        MarkedAnswers(script.student, list(_Marker(scheme, script).findings()))
        for script in track("Checking answers", scripts)
    ]
    return MarkedClass(marked, notes)


class _Route(NamedTuple):
    """One way in which a stage may have been reached."""

    boxes: Mapping[str, Box]
    way: Miscalculation | None = None
    remark: str = ""
    is_blurred: bool = False
    """Whether each stage on the way may have been rounded a little, in any manner."""


class _Marker:
    def __init__(self, scheme: AnswerScheme, script: StudentAnswers) -> None:
        self.scheme, self.script = scheme, script
        self.scale: dict[str, Box] = {}
        self.stated: dict[str, Box] = {}
        self.off_key: set[str] = set()
        """The stated stages that differ from the key, by their own fault or an earlier one's."""
        self.unclear: set[str] = set()
        self.named: dict[str, str | None] = {}
        """The slips that were named so far, with the stage at which each was charged, if it was."""

    def findings(self) -> Iterator[AnswerFinding]:
        for name, stage in self.scheme.stages.items():
            if name in self.script.answers:
                finding = self._finding(stage, self.script.answers[name])
                if finding.verdict is AnswerVerdict.UNCLEAR:
                    self.unclear.add(name)
                yield finding

    def _finding(self, stage: WorkingStage, text: str) -> AnswerFinding:
        name, classes = stage.name, self.scheme.key.fit.classes
        key = self.scheme.range(name, {s: Box.around(box.centre) for s, box in self.scale.items()}).box.centre
        answer: Choice | Numbers | None
        if stage.kind == "class":
            finding = AnswerFinding(
                name, text, classes[best(key[None])[0]], AnswerVerdict.UNCLEAR, "not the name of a class"
            )
            answer = stated_choice(text, classes)
        else:
            finding = AnswerFinding(
                name, text, key, AnswerVerdict.UNCLEAR, f"not read as {counted(key.size, 'number')}"
            )
            answer = stated_numbers(text, key, stage.kind == "count")
        if answer is None:
            return finding
        if stage.kind != "class" and (own := self.scheme.range(name, self._own(name))).is_bounded:
            finding = replace(finding, allowed=own.box)
        if stage.kind == "direction" and isinstance(answer, Numbers):
            answer = self._tightest(name, answer)
        finding = self._judged(stage, answer, replace(finding, remark=""))
        if finding.slip and not self.named.get(finding.slip):
            self.named[finding.slip] = name if finding.verdict is AnswerVerdict.WRONG else None
        if isinstance(answer, Numbers):
            self.stated[name] = answer.carried
        if not finding.verdict.is_right:
            self.off_key.add(name)
        return finding

    def _tightest(self, name: str, answer: Numbers) -> Numbers:
        """Whole numbers are exact if the vector has the right direction even so."""
        exact = answer.with_whole_numbers_exact()
        ranges = (self.scheme.range(name, boxes).box for boxes in ({}, self._own(name)))
        return exact if any(scales_between(expected, exact.box) for expected in ranges) else answer

    def _judged(self, stage: WorkingStage, answer: Choice | Numbers, finding: AnswerFinding) -> AnswerFinding:
        name = stage.name
        if self._fits(name, answer, _Route(self.scale)):
            is_odd = finding.allowed is not None and not answer.fits(finding.allowed)
            remark = "though the stages above do not give it" if is_odd else ""
            return replace(finding, verdict=AnswerVerdict.RIGHT, remark=remark)
        for route in self._shown_routes(name):
            if self._fits(name, answer, route):
                return self._accepted(finding, answer, route)
        if stage.kind == "direction" and isinstance(answer, Numbers):
            return self._direction(answer, finding)
        slip = self._slip(name, answer)
        if slip and (charged := self.named.get(slip.name)):
            return replace(finding, verdict=AnswerVerdict.FOLLOWS, remark=f"from the slip in the {charged}")
        is_telling = slip is not None and answer.figures >= _TELLING_FIGURES
        for route in chain(() if is_telling else self._unseen_routes(name), self._blurred_routes(name)):
            if self._fits(name, answer, route):
                return self._accepted(finding, answer, route)
        return self._unexplained(finding, answer, slip)

    def _direction(self, answer: Numbers, finding: AnswerFinding) -> AnswerFinding:
        """Judge a vector that is right up to scale: try each route exactly, and then for a multiple."""
        name = finding.stage
        blurred = list(self._blurred_routes(name))
        for routes in ([_Route({}), *self._shown_routes(name), *blurred], list(self._unseen_routes(name))):
            for route in routes:
                if self._fits(name, answer, route):
                    return self._accepted(finding, answer, route)
            for route in routes:
                if scales := scales_between(self._box(name, route), answer.box):
                    return self._scaled(finding, scales, route)
        return self._unexplained(finding, answer, self._slip(name, answer))

    def _scaled(self, finding: AnswerFinding, scales: Box, route: _Route) -> AnswerFinding:
        scale = float(scales.centre)
        follows = self._wrong_sources(finding.stage, route)
        reference = "what the stages above give" if follows else "the key"
        remarks = [f"{scale:.3g} times {reference}".replace("-", "−")]
        if finding.stage == "coefficient":
            self.scale = {SCALE: scales}
            ratios = divisor_ratios(self.scheme.key)
            divisors = (name for name, ratio in ratios.items() if scales.low <= ratio <= scales.high)
            finding = replace(finding, slip=next(divisors, None))
            if scale < 0:
                remarks.append("so the rule is reversed")
        verdict = AnswerVerdict.FOLLOWS if follows else AnswerVerdict.SCALED
        return replace(finding, verdict=verdict, remark=", ".join(remarks), scale=scale, allowed=None)

    def _accepted(self, finding: AnswerFinding, answer: Choice | Numbers, route: _Route) -> AnswerFinding:
        if sources := self._wrong_sources(finding.stage, route):
            return replace(
                finding, verdict=AnswerVerdict.FOLLOWS, remark=f"from the student's {listed(sources)}"
            )
        remark = route.remark
        if not remark and isinstance(answer, Choice):
            remark = "the range of the score straddles the cut-off"
        allowed = None if route.is_blurred else self._box(finding.stage, route)
        if route.way or isinstance(answer, Choice):
            return replace(finding, verdict=AnswerVerdict.ROUNDED, remark=remark, allowed=None)
        if answer.figures >= _TELLING_FIGURES and (slip := self._slip(finding.stage, answer, exactly=True)):
            remark = f"but it is also what this slip gives: {slip.name}"
        return replace(finding, verdict=AnswerVerdict.ROUNDED, remark=remark, allowed=allowed)

    def _unexplained(
        self, finding: AnswerFinding, answer: Choice | Numbers, slip: Miscalculation | None
    ) -> AnswerFinding:
        name = finding.stage
        key, own = self.scheme.range(name, self.scale), self.scheme.range(name, self._own(name))
        if isinstance(answer, Numbers):
            if answer.cut.meets(key.box) and (slip is None or answer.figures < _TELLING_FIGURES):
                return replace(
                    finding, verdict=AnswerVerdict.ROUNDED, remark="digits cut off, not rounded", allowed=None
                )
            if answer.loose.meets(key.box):
                return replace(finding, remark="too few figures to tell")
            if name == "cutoff" and answer.fits(self.scheme.range("threshold", {}).box):
                return replace(finding, remark="the threshold of V, which leaves out the midpoint")
        unclear = sorted(self.unclear & own.visited)
        if slip and not (unclear and isinstance(answer, Choice)):
            return replace(finding, verdict=AnswerVerdict.WRONG, slip=slip.name)
        is_direction = self.scheme.stages[name].kind == "direction"
        for route in self._blurred_routes(name):
            reach = self.scheme.reach(name, route.boxes)
            is_multiple = is_direction and isinstance(answer, Numbers) and scales_between(reach, answer.box)
            if is_multiple or answer.fits(reach):
                return replace(finding, remark="coarse rounding of the stages not shown could give it")
        if not own.is_bounded:
            return replace(finding, remark="a matrix above is singular, or its rounding allows that")
        if unclear:
            return replace(finding, remark=f"it may follow from the {listed(unclear)}, left unclear above")
        return replace(finding, verdict=AnswerVerdict.WRONG)

    def _fits(self, name: str, answer: Choice | Numbers, route: _Route) -> bool:
        return answer.fits(self._box(name, route))

    def _box(self, name: str, route: _Route) -> Box:
        box = self.scheme.range(name, route.boxes, route.way).box
        return self.scheme.reach(name, route.boxes).near(box, _TRUSTED) if route.is_blurred else box

    def _wrong_sources(self, name: str, route: _Route) -> list[str]:
        """The student's stages that this route uses, and that are not right."""
        visited = self.scheme.range(name, route.boxes, route.way).visited
        own = (stage for stage, box in self.stated.items() if route.boxes.get(stage) is box)
        return [stage for stage in own if stage in visited and stage in self.off_key]

    def _own(self, name: str) -> dict[str, Box]:
        """The scale, and the stated stages that this one rests on, near or far."""
        behind = self.scheme.range(name, {}).visited
        return self.scale | {stage: box for stage, box in self.stated.items() if stage in behind}

    def _sound(self, name: str) -> dict[str, Box]:
        return {stage: box for stage, box in self._own(name).items() if stage not in self.off_key}

    def _shown_routes(self, name: str) -> Iterator[_Route]:
        """Routes through the student's stages: the right ones, then all, then all but one."""
        yield _Route(self._sound(name))
        own = list(self._own(name).items())
        for count in range(len(own), len(self.scale), -1):
            yield _Route(dict(own[:count]))
        for bypassed, _ in own[len(self.scale) : -1]:
            yield _Route({stage: box for stage, box in own if stage != bypassed})

    def _unseen_routes(self, name: str) -> Iterator[_Route]:
        """Routes with rounding that the script does not show."""
        for boxes in (self._sound(name), self._own(name)):
            if self.scheme.printed:
                yield _Route(self.scheme.printed | boxes, remark="the exercise's own figures are rounded")
            for way in self.scheme.roundings:
                yield _Route(boxes, way, f"if {way.name}")

    def _blurred_routes(self, name: str) -> Iterator[_Route]:
        for route in (*self._shown_routes(name), _Route(self.scale)):
            yield _Route(route.boxes, remark="if the stages not shown were rounded", is_blurred=True)

    def _slip(self, name: str, answer: Choice | Numbers, exactly: bool = False) -> Miscalculation | None:
        """The usual slip that explains the answer. Those that the script has shown are tried first."""
        starts: tuple[Mapping[str, Box], ...]
        starts = (self.scale, {}) if exactly else (self.scale, self._own(name), {})
        if isinstance(answer, Choice):
            # Almost any slip can turn an allocation, so only one that the stages shown leave room for counts.
            starts = (self._own(name),)
        for slip in sorted(self.scheme.slips, key=lambda slip: slip.name not in self.named):
            for boxes in starts:
                without = self.scheme.range(name, boxes)
                with_slip = self.scheme.range(name, boxes, slip).box
                # A slip that changes nothing in this exercise explains nothing.
                if answer.fits(with_slip) and not answer.fits(without.box):
                    return slip
        return None
