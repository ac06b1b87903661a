"""The layout of the state file. A change here needs a step in `migrations.STEPS`."""

APPLICATION_ID = 0x53434D42  # "SCMB"

TABLES = """
-- Small JSON documents, by name.
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The exact seen-set. `key` is the same for all spellings; `url` is the one that is requested.
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    spelling TEXT,
    url TEXT GENERATED ALWAYS AS (coalesce(spelling, key)) VIRTUAL
);

-- Every URL that the latest crawl met, in that order. Rows with no verdict are the frontier.
CREATE TABLE visits (
    seq INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    seed INTEGER NOT NULL,
    depth INTEGER,                 -- clicks from a start URL; NULL if no links lead here from one
    parent INTEGER,                -- the page before this one on that path
    hops INTEGER NOT NULL,         -- redirects in a row that led here
    provisional INTEGER NOT NULL,  -- refused for the way it was reached; another way may admit it
    verdict TEXT,
    rule TEXT NOT NULL DEFAULT '',
    evidence TEXT NOT NULL DEFAULT '',
    target INTEGER,                -- where a redirect, a canonical or a twin leads
    status INTEGER,                -- NULL if never requested, 0 if nothing answered
    seconds REAL,
    answered INTEGER NOT NULL DEFAULT 0,  -- the verdict rests on this URL's row in `responses`
    followed INTEGER NOT NULL DEFAULT 0,  -- and so were its links
    was_remembered INTEGER,        -- before this crawl; NULL if `remembered` still tells
    stored_at INTEGER              -- when it was last fetched, if --budget spared the request
);

-- The last proper answer for each URL, kept between crawls for 304s and for the grace period.
CREATE TABLE responses (
    id INTEGER PRIMARY KEY,
    status INTEGER NOT NULL,
    fetched_at INTEGER NOT NULL,
    recipe INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    header_date INTEGER,
    facts TEXT NOT NULL,           -- JSON
    links BLOB NOT NULL,           -- ids, 32 bits each, little-endian
    nofollow_links BLOB NOT NULL,
    audit BLOB                     -- only under --audit
);

-- The rows of `responses` that a --list or --budget run replaced. The next crawl puts them back,
-- unless that run was published. A new column there is needed here too.
CREATE TABLE shelved (
    id INTEGER PRIMARY KEY,
    status, fetched_at, recipe, digest, header_date, facts, links, nofollow_links, audit
);

-- Each page's text, compressed: that of its response, and that of its history.
CREATE TABLE texts (
    id INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    packed BLOB NOT NULL,
    UNIQUE (id, digest)
);

-- Under --keep-html, each page's HTML, compressed, with the `body_hash` of its response's facts.
CREATE TABLE kept_html (id INTEGER PRIMARY KEY, body_hash INTEGER NOT NULL, packed BLOB NOT NULL);

-- Hashes of the words, numbers and places that were seen to change by themselves.
CREATE TABLE template (key INTEGER PRIMARY KEY, seen_at INTEGER NOT NULL);

-- Responses that an unfinished crawl got, and that the one in its place does not ask for again.
CREATE TABLE kept (id INTEGER PRIMARY KEY, seconds REAL NOT NULL);

-- Until the next publish, the responses of published pages that something quite different replaced.
CREATE TABLE replaced (
    id INTEGER PRIMARY KEY,
    crawl INTEGER NOT NULL,
    likeness INTEGER NOT NULL,     -- of what took its place in that crawl
    fetched_at INTEGER NOT NULL,
    recipe INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    header_date INTEGER,
    facts TEXT NOT NULL,
    links BLOB NOT NULL,
    nofollow_links BLOB NOT NULL,
    audit BLOB
);

-- Pages that have been unreachable or unlinked since a time, as of a crawl.
CREATE TABLE failing (id INTEGER PRIMARY KEY, since INTEGER NOT NULL, crawl INTEGER NOT NULL);

-- What --budget chooses by. A crawl with that flag first brings it up to date.
CREATE TABLE checks (
    id INTEGER PRIMARY KEY,
    crawl INTEGER NOT NULL,        -- the last one that fetched it
    fetched_at INTEGER NOT NULL,
    failure TEXT,                  -- JSON: its status and ruling, if it could not be reached then
    is_suspect INTEGER NOT NULL DEFAULT 0,  -- that crawl left it out, and was not published
    promise REAL NOT NULL DEFAULT 0,  -- of new URLs, by its place in the site
    finds REAL NOT NULL DEFAULT 0,    -- new URLs that it has revealed lately
    edits REAL NOT NULL DEFAULT 0,    -- halved at each fetch
    series INTEGER,                -- shared by the later pages of one list
    unlinked_in INTEGER,           -- the crawl since which no known link leads to it
    is_sampled INTEGER NOT NULL DEFAULT 0   -- the latest crawl chose it for its age alone
);

-- Pages that only another tool's sitemap led to.
CREATE TABLE remembered (id INTEGER PRIMARY KEY);
-- They are seeded like a sitemap's entries, and the audit must tell the two apart afterwards.
CREATE TRIGGER remembering AFTER INSERT ON remembered BEGIN
    UPDATE visits SET was_remembered = coalesce(was_remembered, 0) WHERE id = new.id;
END;
CREATE TRIGGER forgetting AFTER DELETE ON remembered BEGIN
    UPDATE visits SET was_remembered = coalesce(was_remembered, 1) WHERE id = old.id;
END;

-- What is published, and for a while what was. Only a publish changes it.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    digest INTEGER,
    recipe INTEGER,
    lastmod INTEGER,
    header_date INTEGER,
    first_seen INTEGER NOT NULL,
    dropped_at INTEGER,
    source TEXT,
    edit TEXT
);

-- The rows of `history` that the latest publish altered, for a rollback. With no `first_seen`,
-- there was none. A new column there is needed here too.
CREATE TABLE history_before (
    id INTEGER PRIMARY KEY,
    digest, recipe, lastmod, header_date, first_seen, dropped_at, source, edit, remembered
);

-- hreflang from a sitemap that was taken over, as JSON; and the crawl that found the page's own.
CREATE TABLE inherited (id INTEGER PRIMARY KEY, alternates TEXT NOT NULL, outdated_by INTEGER);

-- Until the first publish, the dates in the sitemaps that the site serves. Files are numbered.
CREATE TABLE served_dates (id INTEGER NOT NULL, file INTEGER NOT NULL, lastmod INTEGER NOT NULL);

-- Under --audit, those sitemaps' files, measured up to the limit; and their hreflang, as JSON.
CREATE TABLE served_files (url TEXT PRIMARY KEY, entries INTEGER NOT NULL, size INTEGER NOT NULL);
CREATE TABLE served_versions (id INTEGER PRIMARY KEY, alternates TEXT NOT NULL);

-- How the latest finished crawl differs from the history that it started with.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    digest INTEGER,
    recipe INTEGER,
    lastmod INTEGER,
    header_date INTEGER,
    verdict TEXT,
    reason TEXT,
    cause TEXT,
    source TEXT,
    edit TEXT
);

-- Published pages that crawl after crawl has found gone, while the guard held back.
CREATE TABLE gone (id INTEGER PRIMARY KEY, since INTEGER NOT NULL, crawls INTEGER NOT NULL);

-- Pages that recent publishes dropped for a reason that may have been an accident.
CREATE TABLE lost (id INTEGER PRIMARY KEY);

-- Pages that the last publish kept, for their grace period, though no link led to them.
CREATE TABLE unlinked (id INTEGER PRIMARY KEY);

-- Those two tables as they were before the latest publish, for a rollback.
CREATE TABLE lost_before (id INTEGER PRIMARY KEY);
CREATE TABLE unlinked_before (id INTEGER PRIMARY KEY);

-- The last that was seen of each page, which the timeline compares with.
CREATE TABLE last_seen (
    id INTEGER PRIMARY KEY,
    status INTEGER,
    verdict TEXT NOT NULL,
    head TEXT,                     -- JSON: its title, directives and canonicals
    audited TEXT                   -- JSON: the fields that only --audit reads
);
CREATE TRIGGER unseeing AFTER DELETE ON urls BEGIN
    DELETE FROM last_seen WHERE id = old.id;
END;

-- Responses that are newer than `last_seen`, so that a quiet night need open no others.
CREATE TABLE unread (id INTEGER PRIMARY KEY);
CREATE TRIGGER answering AFTER INSERT ON responses BEGIN
    INSERT OR IGNORE INTO unread VALUES (new.id);
END;
CREATE TRIGGER renewing AFTER UPDATE OF facts, audit ON responses
WHEN new.facts != old.facts OR new.audit IS NOT old.audit BEGIN
    INSERT OR IGNORE INTO unread VALUES (new.id);
END;

-- Each change of a page's field. A value is text, a status code or NULL.
CREATE TABLE timeline (
    crawl INTEGER NOT NULL,
    id INTEGER NOT NULL,
    field TEXT NOT NULL,
    at INTEGER NOT NULL,
    old,
    new,
    PRIMARY KEY (crawl, id, field)
) WITHOUT ROWID;
CREATE INDEX timeline_by_url ON timeline (id);

-- What each open alert is about: the keys of pages, or the subjects of findings.
CREATE TABLE alerted (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    section TEXT NOT NULL,
    cause TEXT NOT NULL,
    is_over INTEGER NOT NULL,
    PRIMARY KEY (kind, subject, section)
) WITHOUT ROWID;

-- The errors of the last audit, which are no news in the next.
CREATE TABLE known_errors (
    check_id TEXT NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (check_id, subject)
) WITHOUT ROWID;

-- URLs that IndexNow has yet to accept.
CREATE TABLE outbox (url TEXT PRIMARY KEY, queued_at INTEGER NOT NULL) WITHOUT ROWID;

-- The figures of recent runs, for trends.
CREATE TABLE runs (
    crawl INTEGER PRIMARY KEY,
    finished_at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    listed INTEGER NOT NULL,
    added INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    left_out TEXT NOT NULL         -- JSON: verdict to count
);

-- What each engine's bot has requested, by the imported logs. The crawl may never have met it.
CREATE TABLE bot_visits (
    key TEXT NOT NULL,             -- as in `urls`
    engine TEXT NOT NULL,
    spelling TEXT,
    url TEXT GENERATED ALWAYS AS (coalesce(spelling, key)) VIRTUAL,
    visits INTEGER NOT NULL,       -- without those of known impostors
    last_at INTEGER NOT NULL,
    last_status INTEGER NOT NULL,
    verified INTEGER NOT NULL,     -- those of `visits` that came from the engine's ranges
    verified_at INTEGER,           -- the last of these
    verified_status INTEGER,
    PRIMARY KEY (key, engine)
) WITHOUT ROWID;

-- A mark for each bot's visit in an hour, by which it is counted once. NULL once forgotten.
CREATE TABLE bot_hours (hour INTEGER PRIMARY KEY, marks BLOB);

-- Search Console's figures, all from exports of one day. The crawl may never have met the URL.
CREATE TABLE search_figures (
    key TEXT PRIMARY KEY,          -- as in `urls`
    url TEXT NOT NULL,
    clicks INTEGER,                -- each is NULL if the export did not give it
    impressions INTEGER,
    position REAL,
    day TEXT                       -- of the export, as YYYY-MM-DD; NULL if it has no date
) WITHOUT ROWID;

-- What Search Console's indexing exports say of each URL.
CREATE TABLE index_statuses (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    status TEXT,                   -- 'Indexed', or the export's reason; NULL if it gave none
    day TEXT
) WITHOUT ROWID;

-- The audit_ tables are worked out from the ones above, and hold the crawl that AuditNote names.
-- Their `sources` are ids of pages, packed like responses.links.

-- What each response says.
CREATE TABLE audit_pages (
    id INTEGER PRIMARY KEY,
    content_type TEXT NOT NULL,
    size INTEGER NOT NULL,
    title TEXT NOT NULL,
    description TEXT,              -- NULL where only --audit would know, and for other than HTML
    h1 TEXT,
    words INTEGER,
    meta_robots TEXT NOT NULL,
    x_robots_tag TEXT NOT NULL,
    canonical TEXT NOT NULL,
    outlinks INTEGER NOT NULL,     -- to the site itself
    unique_outlinks INTEGER NOT NULL,
    external_outlinks INTEGER NOT NULL,
    unique_external_outlinks INTEGER NOT NULL,
    details TEXT NOT NULL,         -- JSON
    is_noindex INTEGER NOT NULL,
    is_app_shell INTEGER NOT NULL, -- empty until its scripts run, and they were not run
    text_hash INTEGER              -- equal for exact duplicates
);

-- The pages that link to each URL.
CREATE TABLE audit_inlinks (
    id INTEGER PRIMARY KEY,
    inlinks INTEGER NOT NULL,
    unique_inlinks INTEGER NOT NULL,
    sources BLOB NOT NULL,
    nofollow_sources BLOB NOT NULL
);

-- PageRank, on a logarithmic scale from 1 to 100.
CREATE TABLE audit_scores (id INTEGER PRIMARY KEY, link_score INTEGER NOT NULL);

CREATE TABLE audit_sketches (id INTEGER PRIMARY KEY, sketch BLOB NOT NULL);

-- Pages that have something in common, such as an image, under the name of that `topic`.
CREATE TABLE audit_groups (
    topic TEXT NOT NULL,
    subject TEXT NOT NULL,
    sources BLOB NOT NULL,
    PRIMARY KEY (topic, subject)
);

-- How assets and outbound links answered, after their redirects.
CREATE TABLE audit_probes (
    url TEXT PRIMARY KEY,
    crawl INTEGER NOT NULL,
    status INTEGER,                -- NULL if it was not to be requested, 0 if nothing answered
    content_type TEXT NOT NULL,
    size INTEGER,
    rule TEXT NOT NULL,
    evidence TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE audit_findings (
    id INTEGER PRIMARY KEY,
    check_id TEXT NOT NULL,
    severity TEXT NOT NULL,
    url_id INTEGER,                -- the URL that it is about, if the crawl met that
    subject TEXT,                  -- NULL if it is that URL
    detail TEXT NOT NULL,
    source_count INTEGER NOT NULL,
    sources BLOB NOT NULL,
    is_folded INTEGER NOT NULL DEFAULT 0,  -- it stands for a finding on each source
    clicks INTEGER                 -- at stake
);
CREATE INDEX audit_findings_by_check ON audit_findings (check_id, source_count DESC);
"""
