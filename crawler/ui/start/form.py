"""What the page needs to draw the settings of a site, or of one that is yet to be made."""

from dataclasses import replace

from msgspec import Struct

from crawler.errors import UsageError
from crawler.settings.all import Settings
from crawler.settings.load import written_in
from crawler.sites.crontab import crontab_line
from crawler.ui.folder import SitesFolder
from crawler.ui.secrets import without_secrets
from crawler.ui.start.addresses import editable_address
from crawler.ui.start.choices import check_rendering, has_login_in_address
from crawler.ui.start.fields import LABELS, Section, sections
from crawler.ui.start.files import NEW_SITE, is_apps_own, set_aside_as
from crawler.urls.readable import readable_url


class Form(Struct, kw_only=True):
    sections: list[Section] = []  # none if the file cannot be read
    rendering_problem: str | None = None


class SiteForm(Form, kw_only=True):
    address: str | None  # None if only the file can change it
    problem: str | None
    config: str
    out: str
    crontab: str
    file_only: list[str] = []  # keys in the file that the form does not show
    set_aside_as: str | None  # what removing renames the config to; None if it is deleted


def blank_form() -> Form:
    return Form(sections=sections(NEW_SITE), rendering_problem=_rendering_problem(Settings()))


def site_form(folder: SitesFolder, name: str) -> SiteForm:
    config = folder.config(name)
    path, settings = config.path.absolute(), config.settings
    address = editable_address(settings.start)
    form = SiteForm(
        address=address and readable_url(address),
        problem=config.problem and without_secrets(config.problem, settings),
        config=str(path),
        out=str(settings.output.out.absolute()),
        crontab=crontab_line(path, address or name),
        rendering_problem=_rendering_problem(settings),
        set_aside_as=None if is_apps_own(folder, config) else set_aside_as(path).name,
    )
    try:
        written = written_in(path)
    except UsageError:
        return form
    if has_login_in_address(settings):
        written.setdefault("auth", True)
    if "out" not in written:  # it is then the folder that the command is run in
        form.out = ""
    form.sections = sections(written)
    form.file_only = [key for key in written if key not in (*LABELS, "out", "state")]
    return form


def _rendering_problem(settings: Settings) -> str | None:
    try:
        check_rendering(replace(settings, render=replace(settings.render, render=True)))
    except UsageError as error:
        return str(error)
    return None
