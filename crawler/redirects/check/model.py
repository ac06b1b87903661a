"""What a check sees on the way, and what it makes of a row."""

from enum import StrEnum

from msgspec import Struct

from crawler.model import Ruling


class Result(StrEnum):
    """The gravest comes first."""

    ERROR = "error"
    SOFT_404 = "soft_404"
    LOOP = "loop"
    NOT_REDIRECTED = "not_redirected"
    HOME_PAGE = "home_page"
    WRONG_TARGET = "wrong_target"
    NOT_INDEXABLE = "not_indexable"
    TEMPORARY = "temporary"
    CHAIN = "chain"
    UNCHECKED = "unchecked"
    RIGHT = "right"


RESULT_LABELS = {
    Result.ERROR: "Ends in an error",
    Result.SOFT_404: "Ends in a soft 404",
    Result.LOOP: "Loop",
    Result.NOT_REDIRECTED: "Not redirected",
    Result.HOME_PAGE: "Sent to the home page",
    Result.WRONG_TARGET: "Wrong target",
    Result.NOT_INDEXABLE: "Not indexable",
    Result.TEMPORARY: "Temporary",
    Result.CHAIN: "Chain",
    Result.UNCHECKED: "Not checked",
    Result.RIGHT: "Right",
}
# With less of the old page's text than this, the target is about something else.
UNLIKE = 0.3


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One URL on the way. A redirect's ruling has its target."""

    url: str
    status: int | None  # None if it was not requested, 0 if nothing came
    ruling: Ruling
    shut_to: str = ""  # the rule of robots.txt that keeps a search engine from it

    @property
    def status_text(self) -> str:
        return "-" if self.status is None else str(self.status)


class Trail(Struct, frozen=True, array_like=True, gc=False):
    steps: tuple[Step, ...]
    is_loop: bool = False

    @property
    def end(self) -> Step:
        return self.steps[-1]

    @property
    def hops(self) -> int:
        return len(self.steps) - 1


class Followed(Struct, frozen=True, array_like=True, gc=False):
    """A row of the list, and where it led."""

    line: int
    old: str
    new: str | None  # as in `MapRow`
    is_whole: bool
    trail: Trail
    text_kept: float | None = None  # the share of the old page's text that is on the last one


class Checked(Struct, frozen=True, gc=False):
    row: Followed
    result: Result
    detail: str = ""
    has_passed: bool = False

    @property
    def is_unlike(self) -> bool:
        return self.row.text_kept is not None and self.row.text_kept < UNLIKE
