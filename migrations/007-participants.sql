-- Screening, rewards, panels and withdrawal.

-- A practice item or an attention check is in every list, and in no statistic.
ALTER TABLE item
    ADD screening     text CHECK (screening IN ('practice', 'check')),
    ADD lowest_right  severity,
    ADD highest_right severity,
    ADD feedback      text NOT NULL DEFAULT '',
    ADD CHECK (num_nulls(screening, lowest_right, highest_right) IN (0, 3) AND lowest_right <= highest_right);

CREATE INDEX item_screening ON item (id) WHERE screening IS NOT NULL;

CREATE FUNCTION in_pool(i item) RETURNS boolean LANGUAGE sql IMMUTABLE
    RETURN i.retired_at IS NULL AND i.screening IS NULL;

-- The answers that the research is about.
CREATE VIEW counted_answer AS
    SELECT * FROM answer WHERE item_id NOT IN (SELECT id FROM item WHERE screening IS NOT NULL);

-- is_right is null for a skip.
CREATE VIEW screening_answer AS
    SELECT rater_id, position, study_id, name, screening, rating, response_ms,
        rating BETWEEN lowest_right AND highest_right AS is_right
    FROM item JOIN answer ON item_id = item.id WHERE screening IS NOT NULL;

-- A skipped check counts neither way. It has no join, which a plan made on empty tables would nest the wrong way.
CREATE FUNCTION rater_checks(study integer, rater integer) RETURNS TABLE (checks_shown bigint, checks_failed bigint)
LANGUAGE sql STABLE AS $$
    SELECT count(rating),
        count(*) FILTER (WHERE (SELECT rating NOT BETWEEN lowest_right AND highest_right FROM item WHERE id = item_id))
    FROM answer WHERE rater_id = rater
        AND item_id = ANY (ARRAY(SELECT id FROM item WHERE study_id = study AND screening = 'check'))
$$;

CREATE OR REPLACE VIEW study_overview AS
SELECT id, name, state, simulation IS NOT NULL AS simulated, items, started, finished, ratings
FROM study,
    LATERAL (SELECT count(*) AS items, coalesce(sum(ratings), 0) AS ratings FROM tally WHERE study_id = study.id
             AND item_id NOT IN (SELECT id FROM item WHERE screening IS NOT NULL)) t,
    LATERAL (SELECT count(*) AS started, count(code) AS finished FROM rater
             WHERE study_id = study.id AND number IS NOT NULL) r;

CREATE TABLE background (
    rater_id integer NOT NULL REFERENCES rater ON DELETE CASCADE,
    question text NOT NULL,
    answer   text NOT NULL,
    PRIMARY KEY (rater_id, question)
);

UPDATE study SET settings = settings || '{"questions": ""}';

CREATE OR REPLACE VIEW frozen_setting (path) AS VALUES
    ('design'), ('trials'), ('questions'), ('wording.question'),
    ('wording.level0'), ('wording.level1'), ('wording.level2'), ('wording.level3'), ('wording.level4');

-- study/rater.h explains the states. They stand in the rater's row, so that one lock covers an answer and the
-- release of its rater's payment.
CREATE DOMAIN reward AS text CHECK (VALUE IN ('declined', 'draw', 'wanted', 'reserved', 'missed'));

ALTER TABLE rater
    ADD practice amount NOT NULL DEFAULT 0, -- the trials at the head of the list
    ADD reward   reward,
    ADD cents    amount, -- the payment that they were offered
    ADD paid_at  timestamptz;

CREATE TRIGGER paid_once BEFORE UPDATE OF paid_at ON rater
    FOR EACH ROW WHEN (OLD.paid_at IS NOT NULL) EXECUTE FUNCTION refuse_change('a payment is made once');

CREATE TABLE prize_draw (
    id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    study_id integer NOT NULL REFERENCES study ON DELETE CASCADE,
    kind     text NOT NULL CHECK (kind IN ('prize', 'accuracy', 'survey')),
    round    ordinal NOT NULL,
    reason   reason CHECK ((reason IS NULL) = (round = 1)), -- for drawing again
    entrants ordinal NOT NULL,
    winners  ordinal NOT NULL,
    actor    text NOT NULL,
    at       timestamptz NOT NULL DEFAULT now(),
    UNIQUE (study_id, kind, round)
);

CREATE TRIGGER draw_is_final BEFORE UPDATE ON prize_draw
    FOR EACH ROW EXECUTE FUNCTION refuse_change('a draw cannot be changed');

CREATE TABLE winner (
    draw_id integer NOT NULL REFERENCES prize_draw ON DELETE CASCADE,
    code    text COLLATE "C" NOT NULL, -- a rater's, or a survey response's
    paid_at timestamptz,
    PRIMARY KEY (code, draw_id)
);

-- All that can tell who a rater is. No research export reads this table, and one action empties it for a study.
CREATE TABLE identity (
    rater_id integer PRIMARY KEY REFERENCES rater ON DELETE CASCADE,
    study_id integer NOT NULL,
    email    text,
    panel_id text,
    token    text, -- to which the panel id leads back
    CHECK ((panel_id IS NULL) = (token IS NULL))
);

CREATE UNIQUE INDEX identity_panel_id ON identity (study_id, lower(panel_id));

-- The panel ids of those who withdrew, so that they do not take part twice. Erased with the identities.
CREATE TABLE spent_id (
    study_id integer NOT NULL REFERENCES study ON DELETE CASCADE,
    digest   bytea NOT NULL,
    PRIMARY KEY (study_id, digest)
);

CREATE FUNCTION id_digest(study integer, panel_id text) RETURNS bytea LANGUAGE sql IMMUTABLE
    RETURN sha256(convert_to(study || ' ' || lower(panel_id), 'UTF8'));

-- What remains of all who withdrew from a study.
CREATE TABLE withdrawal (
    study_id       integer PRIMARY KEY REFERENCES study ON DELETE CASCADE,
    raters         amount NOT NULL DEFAULT 0,
    highest_number integer NOT NULL DEFAULT 0, -- a number is never given twice
    cents_paid     bigint NOT NULL DEFAULT 0,
    developers     amount NOT NULL DEFAULT 0
);

-- Not in SQL, where it would be planned anew at every start.
CREATE OR REPLACE FUNCTION raters_started(study integer) RETURNS integer LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(0, (SELECT max(number) FROM rater WHERE study_id = study),
                    (SELECT highest_number FROM withdrawal WHERE study_id = study));
END $$;

-- Everyone who has a code, and how to reach them. rater_id is null for a developer.
CREATE VIEW code_holder AS
    SELECT rater.study_id, code::text, rater.id AS rater_id, email, panel_id
    FROM rater LEFT JOIN identity ON rater_id = rater.id WHERE code IS NOT NULL AND number IS NOT NULL
    UNION ALL
    SELECT study, code, NULL, email, NULL FROM survey_response LEFT JOIN survey_contact ON response = id;
