-- What Flinch stored at schema 4 for a small study with two scripted raters, as pg_dump wrote it.
-- Under way: /s/study1/r/e0126ad600dc398b34d3f31603bf9597
COPY public.account (id, email, password_hash, created_at) FROM stdin;
1	researcher1@example.org	$argon2id$v=19$m=65536,t=2,p=1$2E+k9osE28wURWhtruUiMw$RwiMJHXeiZ+EZ0DHxKSVMioq+YyHXkRjSwUA5KvuP90	2027-01-02 11:18:39.857626+00
\.
COPY public.study (id, name, state, opened_at, blocks_dealt, settings, instructions, consent_version, simulation, revision, created_at) FROM stdin;
1	study1	open	2027-01-02 11:18:41.841323+00	f	{"design": "balanced", "trials": 50, "wording": {"code": "Your completion code", "full": "Thank you for your interest. The study has all the participants that it needs at the moment.", "keys": "Keys 0 to 4 choose, Enter confirms.", "skip": "Skip", "about": "Web pages sometimes go wrong. We want to learn which faults people shrug off, and which ones drive them away.\\n\\nYou will see {trials} pairs of screenshots, each a page and the page that followed, and say how you would react. It takes about {minutes} minutes. You need no special knowledge.", "agree": "I agree to take part", "close": "Close", "retry": "Try again", "start": "Start", "title": "How much do faults on web pages bother you?", "afresh": "I am someone else: start afresh", "choose": "Choose a rating from 0 to 4, or skip this pair.", "closed": "Thank you for your interest. The study is not open at the moment.", "ethics": "", "level0": "I noticed no fault", "level1": "I would come back", "level2": "I would probably come back", "level3": "I would not come back", "level4": "I would complain", "paused": "Thank you for your interest. The study is taking a break. Please try again later.", "resume": "That was me: continue", "closing": "That was the last pair, and all your answers are saved. You can close this page once you have noted your code.", "confirm": "Confirm", "contact": "Please ask the person who gave you the link to this study.", "decline": "No, thank you", "enlarge": "Enlarge", "loading": "Please wait until both screenshots are shown.", "sending": "Your answer has not reached us yet. Please keep this page open: we keep trying.", "trouble": "The study cannot be reached just now. Your earlier answers are safe.", "declined": "You are not taking part, and nothing about you was stored. You can close this page.", "next_alt": "Screenshot of the next page", "progress": "Pair {position} of {total}", "question": "How would you react to the next page?", "next_page": "Next page", "not_found": "Please check that you have the whole link.", "rate_this": "Rate this one", "too_narrow": "This study needs a window at least {width} pixels wide. Please widen this one, or open this address on a larger screen.", "current_alt": "Screenshot of the current page", "current_page": "Current page", "example_shop": "Tea shop", "image_failed": "This screenshot did not load. That is not a fault of the page that you are rating.", "keep_address": "You can take a break at any time. The address of this page is yours alone, and leads back to where you were.", "example_fault": "Error 500: the order could not be read.", "image_missing": "If a screenshot is missing or cut short, reload this page before you rate it.", "scale_heading": "The scale", "closed_heading": "This study is not taking participants", "ethics_heading": "Ethics approval", "example_button": "Check out", "resume_heading": "Welcome back", "consent_changed": "The consent text has just changed. Please read it again.", "consent_heading": "Your consent", "contact_heading": "Questions", "example_heading": "An example", "example_product": "Teapot, blue", "example_verdict": "You would expect a page where you can pay. The next page shows an error instead, so it has a fault. If you would still come back to this shop, choose 1, or 2 if you are less sure. If you would not come back, choose 3. If you would complain, choose 4. Had the payment page appeared as expected, you would choose 0.", "resume_finished": "Someone has finished this study in this browser. If that was you, thank you! Please take part only once.", "trouble_heading": "Please try again", "declined_heading": "Thank you for considering it", "example_scenario": "You have put a teapot in your basket and press “Check out”.", "finished_heading": "Thank you!", "resume_under_way": "Someone began this study in this browser. If that was you, your answers are safe.", "not_found_heading": "There is nothing at this address", "instructions_changed": "The instructions or the scale have just changed. Please read them again.", "instructions_heading": "Instructions"}, "analysis": {"levels": null, "reference": "real", "target_icc": 0.9, "mean_margin": 0.25, "share_margin": 0.05, "merge_top_levels": false, "exclude_unfinished": false}, "language": "en", "direction": "ltr", "idle_minutes": 30, "minimum_width": 0, "target_ratings": 0, "close_at_raters": 0, "close_at_ratings": 0}	Imagine that you are using a website. A sentence tells you what you are doing there, and two screenshots show the **current page** and the **next page**, which appears after your action. Decide whether the next page has a fault and, if so, how you would react.\n\n- **Rate only the next page.** Ignore anything odd on the current page.\n- **Assume nothing about how many pages are faulty.** It could be few or most of them.\n- **Assume that a fault gets fixed, but that you do not know when.** It could take a minute or a year.\n\nGo by your own experience of the web. There is no time limit. You may skip a pair, but you cannot go back to one.\n	1	\N	3	2027-01-02 11:18:41.841323+00
\.
COPY public.amendment (id, study_id, at, raters, kind, subject, before, after) FROM stdin;
\.
COPY public.consent (study_id, version, markdown) FROM stdin;
1	1	- Taking part is your choice. You can skip any pair, and stop at any time without giving a reason.\n- We store your ratings, when you gave them and how long they took, whether you enlarged a screenshot, and roughly how wide your window is. If you stop early, we keep the ratings that you gave until then.\n- We do not store your name, your IP address or which browser you use. One cookie lets you resume after a break; the study also works without it.\n- Your ratings are used for research. They may be published, with nothing that identifies you.\n
\.
COPY public.file (id, media_type, width, height, digest, content) FROM stdin;
1	image/webp	24	16	\\x2976a413e1a7cd990e7ac3d3add04a3e9fa8aebc6c67e825fb8f9e0bfd051d1b	\\x524946464c000000574542505650384c400000002f17c003007f001084ff710b13f1f7fff94f96015564db50410515545041051554504105155450410515fc6d8688fee7e7e3e5e1e6e2e4606763656166626420
2	image/webp	24	16	\\x3a910bafa76e48d329f05e40b1ed3d8ec965076357a68ac44ac366d096ac446e	\\x5249464662000000574542505650382056000000f003009d012a180010003e913a9747a5a32221300800b012096c3b801bd622afe8000b56b2f09e8000feec178d19f1abd7ffb4bfff8a1a77dfb51fffd426e7ffe426e09044b96f1c19cf6644a8bc0d12234593757000
\.
COPY public.item (id, study_id, name, scenario, origin, application, block, family, current_image, next_image, expected_image, next_html, expected_html, retired_at, attributes) FROM stdin;
1	1	item-0	You press button 0.	real	app-0			2	1	\N	\N	\N	\N	{}
2	1	item-1	You press button 1.	real	app-1			2	1	\N	\N	\N	\N	{}
3	1	item-2	You press button 2.	mutant	app-2			2	1	\N	\N	\N	\N	{}
4	1	item-3	You press button 3.	none	app-0			2	1	\N	\N	\N	\N	{}
\.
COPY public.rater (id, study_id, token_hash, consent_version, consented_at, is_pilot, is_simulated, number, items, answered, started_at, active_at, finished_at, code, exclusion) FROM stdin;
1	1	f80831143f93b64357b2da47d7d78700	1	2027-01-02 11:18:42.201987+00	f	f	1	{3,2,1,4}	4	2027-01-02 11:18:42.299203+00	2027-01-02 11:18:42.614999+00	2027-01-02 11:18:42.614999+00	3CEJAR3W	\N
2	1	2302d61fb6d310712a883bd4efc11fbb	1	2027-01-02 11:18:42.715243+00	f	f	2	{2,4,3,1}	2	2027-01-02 11:18:42.787911+00	2027-01-02 11:18:42.839718+00	\N	\N	\N
\.
COPY public.answer (rater_id, "position", item_id, rating, response_ms, enlarged, viewport_width, answered_at) FROM stdin;
1	1	3	1	\N	\N	\N	2027-01-02 11:18:42.430892+00
1	2	2	2	\N	\N	\N	2027-01-02 11:18:42.48062+00
1	3	1	3	\N	\N	\N	2027-01-02 11:18:42.55869+00
1	4	4	4	\N	\N	\N	2027-01-02 11:18:42.614999+00
2	1	2	1	\N	\N	\N	2027-01-02 11:18:42.816125+00
2	2	4	2	\N	\N	\N	2027-01-02 11:18:42.839718+00
\.
COPY public.credential (id, account_id, kind, token_hash, label, created_at, expires_at) FROM stdin;
1	1	session	b0588f2b41b3c0b08ea7d77e273f820e		2027-01-02 11:18:41.284621+00	2027-01-16 11:18:41+00
\.
COPY public.member (study_id, account_id, role) FROM stdin;
1	1	owner
\.
COPY public.invitation (id, token_hash, study_id, invited_by, role, account_id, expires_at) FROM stdin;
1	c0a4e0cf40cd5c8e5a1c2f7b2d472dc8	\N	\N	\N	\N	2027-01-09 11:18:39.256987+00
\.
COPY public.journal (id, study_id, at, actor, deed) FROM stdin;
1	1	2027-01-02 11:18:41.841323+00	the command line	made the study
2	1	2027-01-02 11:18:41.841323+00	the command line	added 4 items
3	1	2027-01-02 11:18:41.841323+00	the command line	opened the study
\.
COPY public.migration (version, applied_at) FROM stdin;
1	2027-01-02 11:18:38.712629+00
2	2027-01-02 11:18:38.968626+00
3	2027-01-02 11:18:39.142574+00
4	2027-01-02 11:18:39.229139+00
\.
COPY public.sign_in_attempt (email_hash, attempts, last_at) FROM stdin;
\.
COPY public.site (only_row, signing_key, base_url) FROM stdin;
t	d3e476d8544edd07105a49ead29b56fe	http://127.0.0.1:45485
\.
COPY public.tally (item_id, study_id, ratings) FROM stdin;
3	1	1
1	1	1
2	1	2
4	1	2
\.
SELECT pg_catalog.setval('public.account_id_seq', 1, true);
SELECT pg_catalog.setval('public.amendment_id_seq', 1, false);
SELECT pg_catalog.setval('public.credential_id_seq', 1, true);
SELECT pg_catalog.setval('public.file_id_seq', 2, true);
SELECT pg_catalog.setval('public.invitation_id_seq', 2, true);
SELECT pg_catalog.setval('public.item_id_seq', 4, true);
SELECT pg_catalog.setval('public.journal_id_seq', 3, true);
SELECT pg_catalog.setval('public.rater_id_seq', 2, true);
SELECT pg_catalog.setval('public.study_id_seq', 1, true);
SELECT pg_catalog.setval('public.study_revision', 3, true);
