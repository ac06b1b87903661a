"""What `import` says of each export of Search Console."""

from collections.abc import Iterator

from crawler.cli.terminal import counted, plain
from crawler.traffic.console.saving import ImportedExport

_SHOWN_SITES = 3


def export_lines(export: ImportedExport) -> Iterator[str]:
    dated = f" of {export.date}" if export.date else ""
    yield f"  {plain(export.file)}: Search Console's {export.kind} export{dated}"
    if export.is_outdated:
        yield "    Not used: a newer export has been imported."
        return
    said = [counted(export.urls, "URL")]
    totals = {"click": export.clicks, "impression": export.impressions}
    said += [counted(total, noun) for noun, total in totals.items() if total is not None]
    yield f"    {', '.join(said)}{f': {plain(export.index_status)}' if export.index_status else ''}"
    if sites := export.other_sites:
        named = ", ".join(list(sites)[:_SHOWN_SITES]) + (", …" if len(sites) > _SHOWN_SITES else "")
        yield f"    Left out: {counted(sum(sites.values()), 'URL')} outside the site, on {named}"
