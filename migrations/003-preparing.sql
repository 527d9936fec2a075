-- Once a rater has started, what gives the answers their meaning is either frozen or changed on the record.

CREATE FUNCTION raters_started(study integer) RETURNS integer LANGUAGE sql STABLE
    RETURN (SELECT coalesce(max(number), 0) FROM rater WHERE study_id = study);

CREATE FUNCTION freeze_items() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- The items of a deleted study find no row here, and may follow it.
    IF EXISTS (SELECT FROM study WHERE id IN (OLD.study_id, NEW.study_id) AND raters_started(id) > 0) THEN
        RAISE check_violation USING MESSAGE = 'the items are frozen';
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;

CREATE TRIGGER frozen_set BEFORE INSERT OR DELETE ON item FOR EACH ROW EXECUTE FUNCTION freeze_items();

CREATE TRIGGER frozen_item BEFORE UPDATE ON item FOR EACH ROW
    WHEN (to_jsonb(OLD) - 'retired_at' <> to_jsonb(NEW) - 'retired_at') EXECUTE FUNCTION freeze_items();

CREATE TRIGGER file_is_final BEFORE UPDATE ON file
    FOR EACH ROW EXECUTE FUNCTION refuse_change('a file cannot be changed');

-- The design and the scale, as paths into study.settings.
CREATE VIEW frozen_setting (path) AS VALUES
    ('design'), ('trials'), ('wording.question'),
    ('wording.level0'), ('wording.level1'), ('wording.level2'), ('wording.level3'), ('wording.level4');

CREATE FUNCTION freeze_settings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF raters_started(OLD.id) > 0 AND EXISTS (
        SELECT FROM frozen_setting, string_to_array(path, '.') keys
        WHERE OLD.settings #> keys IS DISTINCT FROM NEW.settings #> keys
    ) THEN
        RAISE check_violation USING MESSAGE = 'the design and the scale are frozen';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER frozen_settings BEFORE UPDATE OF settings ON study FOR EACH ROW EXECUTE FUNCTION freeze_settings();

CREATE FUNCTION keep_consent() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM rater WHERE study_id = OLD.study_id AND consent_version = OLD.version AND NOT is_pilot) THEN
        RAISE check_violation USING MESSAGE = 'a consent text that someone agreed to cannot be changed';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER agreed_is_final BEFORE UPDATE ON consent FOR EACH ROW EXECUTE FUNCTION keep_consent();

-- A change to a study that is past its draft.
CREATE TABLE amendment (
    id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    study_id integer NOT NULL REFERENCES study ON DELETE CASCADE,
    at       timestamptz NOT NULL DEFAULT now(),
    raters   integer NOT NULL, -- who had started by then, so those with a higher number came after it
    kind     text NOT NULL CHECK (kind IN ('analysis', 'setting', 'text', 'consent', 'item')),
    subject  text NOT NULL,
    before   text NOT NULL,
    after    text NOT NULL
);

CREATE INDEX amendment_study ON amendment (study_id, id);

CREATE TRIGGER amendment_is_final BEFORE UPDATE ON amendment
    FOR EACH ROW EXECUTE FUNCTION refuse_change('an amendment cannot be changed');

-- Without these, each deleted file would cost a scan of all items.
CREATE INDEX item_current_image ON item (current_image);
CREATE INDEX item_next_image ON item (next_image);
CREATE INDEX item_expected_image ON item (expected_image) WHERE expected_image IS NOT NULL;
CREATE INDEX item_next_html ON item (next_html) WHERE next_html IS NOT NULL;
CREATE INDEX item_expected_html ON item (expected_html) WHERE expected_html IS NOT NULL;

-- An item's files, under the names of their columns in items.csv.
CREATE VIEW item_file (item_id, study_id, role, file_id) AS
    SELECT id, study_id, 'current', current_image FROM item
    UNION ALL SELECT id, study_id, 'next', next_image FROM item
    UNION ALL SELECT id, study_id, 'expected', expected_image FROM item WHERE expected_image IS NOT NULL
    UNION ALL SELECT id, study_id, 'next_html', next_html FROM item WHERE next_html IS NOT NULL
    UNION ALL SELECT id, study_id, 'expected_html', expected_html FROM item WHERE expected_html IS NOT NULL;

-- Deletes those of the files that no item has any more.
CREATE FUNCTION release_files(files integer[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- A study and its copy, deleted at the same time, would each leave the files to the other.
    PERFORM pg_advisory_xact_lock('file'::regclass::bigint);
    DELETE FROM file WHERE id = ANY (files) AND NOT EXISTS (SELECT FROM item_file WHERE file_id = file.id OFFSET 0);
END $$;
