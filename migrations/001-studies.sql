-- Studies, their items, and what raters answered.

CREATE SEQUENCE study_revision;

CREATE TABLE study (
    id              integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name            text NOT NULL UNIQUE CHECK (name ~ '^[a-z0-9][a-z0-9_-]{0,62}$'),
    state           text NOT NULL DEFAULT 'draft' CHECK (state IN ('draft', 'open', 'paused', 'closed')),
    opened_at       timestamptz, -- the first time, which dates the analysis settings
    blocks_dealt    boolean NOT NULL DEFAULT false, -- by Flinch, because the set named none
    -- Every setting and all wording, defaults included, so that an upgrade never changes a running study.
    settings        jsonb NOT NULL,
    instructions    text NOT NULL,
    consent_version integer NOT NULL DEFAULT 1,
    -- What a simulated copy was made with, and what came of it. Null for a real study.
    simulation      jsonb CONSTRAINT simulation_never_opens CHECK (simulation IS NULL OR state = 'closed'),
    -- Servers keep a study and its items in memory until this changes.
    revision        bigint NOT NULL DEFAULT nextval('study_revision'),
    created_at      timestamptz NOT NULL DEFAULT now()
);

CREATE FUNCTION revise_study() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.revision = nextval('study_revision');
    RETURN NEW;
END $$;

CREATE TRIGGER revise BEFORE UPDATE ON study FOR EACH ROW EXECUTE FUNCTION revise_study();

CREATE TABLE consent (
    study_id integer NOT NULL REFERENCES study ON DELETE CASCADE,
    version  integer NOT NULL,
    markdown text NOT NULL,
    PRIMARY KEY (study_id, version)
);

-- Screenshots and HTML, byte for byte as they came.
CREATE TABLE file (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    media_type text NOT NULL CHECK (media_type IN ('image/png', 'image/jpeg', 'image/webp', 'text/html')),
    width      integer NOT NULL,
    height     integer NOT NULL,
    digest     bytea NOT NULL,
    content    bytea NOT NULL
);

-- Images are compressed already.
ALTER TABLE file ALTER content SET STORAGE EXTERNAL;

CREATE TABLE item (
    id             integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    study_id       integer NOT NULL REFERENCES study ON DELETE CASCADE,
    name           text NOT NULL CHECK (name <> ''),
    scenario       text NOT NULL CHECK (scenario <> ''),
    origin         text NOT NULL CHECK (origin IN ('real', 'manual', 'mutant', 'none')),
    application    text NOT NULL,
    block          text NOT NULL,
    family         text NOT NULL,
    current_image  integer NOT NULL REFERENCES file,
    next_image     integer NOT NULL REFERENCES file,
    expected_image integer REFERENCES file,
    next_html      integer REFERENCES file,
    expected_html  integer REFERENCES file,
    retired_at     timestamptz, -- a retired item goes into no new list
    attributes     json NOT NULL, -- not jsonb, which would forget the order of the columns
    UNIQUE (study_id, name)
);

-- PostgreSQL parses a table's checks anew for each statement, which costs a tenth of the time of an answer. It keeps
-- those of a domain, and looks at them only where a value is given.
CREATE DOMAIN item_list AS integer[] CHECK (cardinality(VALUE) > 0);
CREATE DOMAIN completion_code AS text COLLATE "C" CHECK (length(VALUE) = 8);
CREATE DOMAIN reason AS text CHECK (VALUE <> '');
CREATE DOMAIN ordinal AS integer CHECK (VALUE > 0);
CREATE DOMAIN amount AS integer CHECK (VALUE >= 0);
CREATE DOMAIN severity AS smallint CHECK (VALUE BETWEEN 0 AND 4);
CREATE DOMAIN coarse_width AS integer CHECK (VALUE % 100 = 0);

CREATE FUNCTION code_fits(answered amount, items item_list, code completion_code, finished_at timestamptz)
RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN answered <= coalesce(cardinality(items), 0)
        AND num_nonnulls(code, finished_at) = CASE WHEN answered = cardinality(items) THEN 2 ELSE 0 END;
END $$;

-- A rater exists from consent on, and gets a number and a list of items at the start.
CREATE TABLE rater (
    id              integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    study_id        integer NOT NULL,
    token_hash      text COLLATE "C" NOT NULL UNIQUE,
    consent_version integer NOT NULL,
    consented_at    timestamptz NOT NULL DEFAULT now(),
    -- A researcher's own walk through the study. It gets no number, claims nothing and stores no answer.
    is_pilot        boolean NOT NULL DEFAULT false,
    is_simulated    boolean NOT NULL DEFAULT false,
    number          integer,
    items           item_list,
    answered        amount NOT NULL DEFAULT 0,
    started_at      timestamptz,
    active_at       timestamptz,
    finished_at     timestamptz,
    code            completion_code,
    exclusion       reason, -- the reason; null unless excluded
    FOREIGN KEY (study_id, consent_version) REFERENCES consent ON DELETE CASCADE,
    UNIQUE (study_id, number),
    CONSTRAINT code_with_last_answer CHECK (code_fits(answered, items, code, finished_at))
) WITH (fillfactor = 70);

CREATE UNIQUE INDEX rater_code ON rater (code) WHERE code IS NOT NULL;
CREATE INDEX rater_under_way ON rater (study_id) WHERE number IS NOT NULL AND finished_at IS NULL;

CREATE TABLE answer (
    rater_id       integer NOT NULL REFERENCES rater ON DELETE CASCADE,
    position       ordinal NOT NULL,
    item_id        integer NOT NULL REFERENCES item,
    rating         severity, -- null for a skip
    -- The browser measures these three, so they are null without JavaScript.
    response_ms    amount,
    enlarged       boolean,
    viewport_width coarse_width,
    answered_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (rater_id, position),
    UNIQUE (item_id, rater_id)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = TG_ARGV[0];
END $$;

CREATE TRIGGER first_answer_wins BEFORE UPDATE ON answer
    FOR EACH ROW EXECUTE FUNCTION refuse_change('an answer cannot be changed');

CREATE TRIGGER list_is_final BEFORE UPDATE OF items, number ON rater
    FOR EACH ROW WHEN (OLD.items IS NOT NULL) EXECUTE FUNCTION refuse_change('a list cannot be changed');

CREATE TRIGGER starts_whole BEFORE INSERT OR UPDATE OF items, number, started_at, is_pilot ON rater FOR EACH ROW
    WHEN (num_nulls(NEW.items, NEW.started_at, NEW.active_at) NOT IN (0, 3)
          OR (NEW.number IS NOT NULL) <> (NEW.items IS NOT NULL AND NOT NEW.is_pilot))
    EXECUTE FUNCTION refuse_change('a start gives a list, its times and, except to a pilot, a number');

-- The ratings that each item has from raters who are not excluded, so that a start need not count the whole
-- study's answers. Whoever changes it locks the rater first, and then these rows in the order of their items.
CREATE TABLE tally (
    item_id  integer PRIMARY KEY REFERENCES item ON DELETE CASCADE,
    study_id integer NOT NULL,
    ratings  amount NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE INDEX tally_study ON tally (study_id);

CREATE VIEW study_overview AS
SELECT id, name, state, simulation IS NOT NULL AS simulated, items, started, finished, ratings
FROM study,
    LATERAL (SELECT count(*) AS items, coalesce(sum(ratings), 0) AS ratings FROM tally WHERE study_id = study.id) t,
    LATERAL (SELECT count(*) AS started, count(code) AS finished FROM rater
             WHERE study_id = study.id AND number IS NOT NULL) r;
