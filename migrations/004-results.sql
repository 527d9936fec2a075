-- Simulated ratings and real ones never share a study.

CREATE TRIGGER simulated_or_real_for_good BEFORE UPDATE OF simulation ON study
    FOR EACH ROW WHEN ((OLD.simulation IS NULL) <> (NEW.simulation IS NULL))
    EXECUTE FUNCTION refuse_change('a study is real or simulated for good');

CREATE TRIGGER rater_stays_in_study BEFORE UPDATE OF study_id, is_simulated ON rater
    FOR EACH ROW EXECUTE FUNCTION refuse_change('a rater stays in their study, real or simulated');

CREATE FUNCTION check_rater_kind() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.is_simulated <> (SELECT simulation IS NOT NULL FROM study WHERE id = NEW.study_id) THEN
        RAISE check_violation USING MESSAGE = 'simulated raters and real ones cannot share a study';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER rater_matches_study BEFORE INSERT ON rater FOR EACH ROW EXECUTE FUNCTION check_rater_kind();

-- How exports and pages write a rater's number and a time. Flinch's sessions run in UTC.

CREATE FUNCTION rater_name(number integer) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'r' || lpad(number::text, greatest(4, length(number::text)), '0')
$$;

CREATE FUNCTION iso_8601(moment timestamptz) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT to_char(moment, 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
$$;

-- Where a rater who has started stands. One who answered nothing is given up sooner.
CREATE FUNCTION rater_status(r rater, idle_minutes integer) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE
        WHEN r.exclusion IS NOT NULL THEN 'excluded'
        WHEN r.finished_at IS NOT NULL THEN 'finished'
        WHEN r.active_at > now() - make_interval(mins => CASE r.answered WHEN 0 THEN least(5, idle_minutes) ELSE idle_minutes END)
            THEN 'under_way'
        ELSE 'abandoned'
    END
$$;

-- A study's tally, without the ratings of unfinished raters if its analysis leaves those out. Given idle_minutes,
-- it expects those under way to finish.
CREATE FUNCTION usable_tally(study integer, exclude_unfinished boolean, idle_minutes integer DEFAULT NULL)
RETURNS TABLE (item_id integer, ratings integer) LANGUAGE sql STABLE AS $$
    SELECT item_id, sum(ratings)::int FROM (
        SELECT item_id, ratings FROM tally WHERE study_id = study
        UNION ALL
        SELECT item_id, -1 FROM rater JOIN answer ON rater_id = rater.id
        WHERE exclude_unfinished AND study_id = study AND number IS NOT NULL AND finished_at IS NULL
            AND exclusion IS NULL AND rating IS NOT NULL
            AND (idle_minutes IS NULL OR rater_status(rater, idle_minutes) = 'abandoned')
    ) counted GROUP BY item_id
$$;
