"""The views that users query. Their names and columns are frozen; the tables behind them are not.

They use nothing but what a plain `sqlite3` has.
"""

from crawler.model import MAX_REDIRECTS

# After a crawl without --audit, the audit's tables may still hold an earlier one.
_AUDIT_IS_CURRENT = """(
    SELECT json_extract(a.value, '$.crawl') = json_extract(c.value, '$.number')
           AND json_extract(a.value, '$.version') != ''
    FROM notes a, notes c WHERE a.name = 'AuditNote' AND c.name = 'CrawlNote')"""


def _time(seconds: str) -> str:
    return f"strftime('%Y-%m-%dT%H:%M:%SZ', {seconds}, 'unixepoch')"


def _packed_id(blob: str, index: str) -> str:
    """SQL cannot turn a byte into a number, but it can find the byte in a list of them all."""
    every_byte = f"x'{bytes(range(1, 256)).hex()}'"
    return " + ".join(
        f"(instr({every_byte}, substr({blob}, {index} * 4 + {place + 1}, 1)) << {8 * place})"
        for place in range(4)
    )


def _indexes(count: str) -> str:
    """A table whose `key` runs from 0 to below `count`."""
    return f"json_each('[' || rtrim(replace(hex(zeroblob({count})), '00', '0,'), ',') || ']')"


def _bot_columns(engine: str) -> str:
    """No visit counts as none only for a bot that the logs show elsewhere."""
    visits = f"FROM bot_visits WHERE engine = '{engine}' AND bot_visits.visits"
    none = f"iif(v.verdict IS NOT 'external', (SELECT 0 {visits}), NULL)"
    return f"""coalesce((SELECT visits {visits} AND key = u.key), {none}) AS {engine}_visits,
       (SELECT {_time("last_at")} {visits} AND key = u.key) AS {engine}_last_visit"""


_LINKS = "CAST(r.links || r.nofollow_links AS BLOB)"
_CHAIN = f"""
    WITH RECURSIVE chain(id, hops) AS (
        SELECT v.target, 1 WHERE v.target NOT NULL UNION ALL
        SELECT w.target, chain.hops + 1 FROM chain JOIN visits w USING (id)
        WHERE w.verdict = 'redirected' AND w.target NOT NULL AND chain.hops <= {MAX_REDIRECTS})"""

VIEWS = f"""
CREATE VIEW v_pages AS
SELECT u.url, v.verdict, nullif(v.evidence, '') AS evidence, t.url AS target, v.status,
       json_extract(r.facts, '$.content_type') AS content_type,
       json_extract(r.facts, '$.size') AS size, v.seconds, v.depth, f.url AS found_on,
       {_time("iif(v.verdict = 'listed', iif(c.id IS NULL, h.lastmod, c.lastmod), NULL)")}
           AS lastmod,
       coalesce(nullif(p.title, ''), json_extract(r.facts, '$.title')) AS title,
       p.description, p.h1, p.words, nullif(json_extract(p.details, '$.language'), '') AS language,
       nullif(p.meta_robots, '') AS meta_robots, nullif(p.x_robots_tag, '') AS x_robots_tag,
       nullif(p.canonical, '') AS canonical, s.link_score,
       iif({_AUDIT_IS_CURRENT}, coalesce(i.inlinks, 0), NULL) AS inlinks,
       iif({_AUDIT_IS_CURRENT}, coalesce(i.unique_inlinks, 0), NULL) AS unique_inlinks,
       p.outlinks, p.unique_outlinks, p.external_outlinks, p.unique_external_outlinks,
       json_extract(p.details, '$.extracted') AS extracted,
       json_extract(p.details, '$.schema_types') AS structured_data_types,
       g.clicks, g.impressions, g.position, x.status AS index_status,
       {", ".join(map(_bot_columns, ("google", "bing", "yandex", "seznam")))}
FROM visits v JOIN urls u ON u.id = v.id
LEFT JOIN urls t ON t.id = v.target LEFT JOIN urls f ON f.id = v.parent
LEFT JOIN responses r ON r.id = v.id AND v.answered
LEFT JOIN changes c ON c.id = v.id LEFT JOIN history h ON h.id = v.id
LEFT JOIN audit_pages p ON p.id = v.id AND {_AUDIT_IS_CURRENT}
LEFT JOIN audit_scores s ON s.id = v.id AND {_AUDIT_IS_CURRENT}
LEFT JOIN audit_inlinks i ON i.id = v.id
LEFT JOIN search_figures g ON g.key = u.key LEFT JOIN index_statuses x ON x.key = u.key;

CREATE VIEW v_links AS
SELECT s.url AS source, t.url AS target, n.key < length(r.links) / 4 AS follow, w.status, w.verdict
FROM visits v CROSS JOIN urls s ON s.id = v.id CROSS JOIN responses r ON r.id = v.id
CROSS JOIN {_indexes(f"length({_LINKS}) / 4")} n
CROSS JOIN visits w ON w.id = {_packed_id(_LINKS, "n.key")}
CROSS JOIN urls t ON t.id = w.id
WHERE v.answered AND w.id != v.id;

CREATE VIEW v_redirects AS
SELECT u.url, r.status, t.url AS redirect_url, iif(r.is_loop, NULL, r.hops) AS hops, r.is_loop,
       e.url AS final_url, f.status AS final_status, f.verdict AS final_verdict
FROM (SELECT *, hops > {MAX_REDIRECTS} AS is_loop FROM (
      SELECT v.id, v.status, v.target, ({_CHAIN} SELECT count(*) FROM chain) AS hops,
             ({_CHAIN} SELECT id FROM chain ORDER BY hops DESC LIMIT 1) AS final
      FROM visits v WHERE v.verdict = 'redirected')) r
JOIN urls u ON u.id = r.id LEFT JOIN urls t ON t.id = r.target
LEFT JOIN visits f ON f.id = r.final AND NOT r.is_loop LEFT JOIN urls e ON e.id = f.id;

CREATE VIEW v_images AS
SELECT g.subject AS url, p.status, nullif(p.content_type, '') AS content_type, p.size,
       length(g.sources) / 4 AS source_count,
       coalesce(length(n.sources) / 4, 0) AS missing_alt_count, s.url AS first_source
FROM audit_groups g LEFT JOIN audit_probes p ON p.url = g.subject
LEFT JOIN audit_groups n ON n.topic = 'no_alt' AND n.subject = g.subject
LEFT JOIN urls s ON s.id = {_packed_id("g.sources", "0")}
WHERE g.topic = 'image' AND {_AUDIT_IS_CURRENT};

CREATE VIEW v_findings AS
SELECT f.check_id, f.severity, coalesce(f.subject, u.url) AS subject,
       nullif(f.detail, '') AS detail, f.source_count, s.url AS first_source, f.clicks
FROM audit_findings f LEFT JOIN urls u ON u.id = f.url_id
LEFT JOIN urls s ON f.source_count AND s.id = {_packed_id("f.sources", "0")}
WHERE {_AUDIT_IS_CURRENT};

CREATE VIEW v_changes AS
SELECT u.url, c.kind AS change, {_time("c.lastmod")} AS lastmod,
       coalesce(c.verdict, 'listed') AS verdict, c.reason
FROM changes c JOIN urls u ON u.id = c.id WHERE c.kind != 'learned';

CREATE VIEW v_timeline AS
SELECT u.url, {_time("t.at")} AS time, t.field, t.old, t.new, t.crawl
FROM timeline t JOIN urls u ON u.id = t.id;

CREATE VIEW v_runs AS
SELECT crawl, {_time("finished_at")} AS finished, outcome, listed, added, removed, changed, left_out
FROM runs;
"""
