-- Someone else had started from the rater's address within the hour. The address itself is never stored.
ALTER TABLE rater ADD in_crowd boolean NOT NULL DEFAULT false;
