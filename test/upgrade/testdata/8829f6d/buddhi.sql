PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE buddhi_format (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO buddhi_format VALUES(1,0,1,'2026-12-31 02:56:14');
INSERT INTO buddhi_format VALUES(2,1,1,'2026-12-31 02:56:14');
INSERT INTO buddhi_format VALUES(3,2,1,'2026-12-31 02:56:14');
CREATE TABLE pull_requests (
    pr             TEXT PRIMARY KEY,
    repo           TEXT NOT NULL,
    ref            TEXT NOT NULL,
    person         TEXT NOT NULL,
    status         TEXT NOT NULL DEFAULT '{}',
    finished       BOOLEAN NOT NULL DEFAULT FALSE,
    launch         TEXT NOT NULL DEFAULT '{}',
    epoch          BIGINT NOT NULL DEFAULT 0,
    holder         TEXT NOT NULL DEFAULT '{}',
    lease_since    BIGINT NOT NULL DEFAULT 0,
    lease_until    BIGINT NOT NULL DEFAULT 0,
    last_seq       BIGINT NOT NULL DEFAULT 0,
    wanted         BIGINT NOT NULL DEFAULT 0,
    seen           BIGINT NOT NULL DEFAULT 0,
    wake_at        BIGINT NOT NULL,
    stop_requested BOOLEAN NOT NULL DEFAULT FALSE,
    updated_at     BIGINT NOT NULL
);
INSERT INTO pull_requests VALUES('github.example/acme/shop#1','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":1}','me','{"phase":"merged","why":"merged bb84321 as 5a1bbf7","title":"Extend the shop","url":"https://github.example/acme/shop/pull/1","head":"bb843215185d6091ed849ccafc86ddc8295cf34a","round":2,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:00:03Z"}],"open_findings":0,"open_questions":0,"since":"2026-01-05T09:01:08Z"}',1,'{"args":["review-pr","github.example/acme/shop#1","--auto-merge=true"],"dir":"/home/author/shop"}',2,'{"id":"loop-IKWVQEC5Y42LKOR4AEOCNB3LAM","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-1-51b1bd.log"}',1767603664000000000,0,46,1,0,0,0,1767603668000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#2','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":2}','me','{"phase":"waiting","why":"waiting for an answer to 1 question","title":"Extend the shop","url":"https://github.example/acme/shop/pull/2","head":"ef82aa0776b3066d571ead16fddd8355212599d6","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:02:08Z"}],"open_findings":1,"open_questions":1,"since":"2026-01-05T09:02:10Z"}',0,'{"args":["review-pr","github.example/acme/shop#2","--auto-merge=true"],"dir":"/home/author/shop"}',1,'{"id":"loop-GKQCDCBGX4UZCZQYEOMTVXDVKE","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-2-e3d134.log"}',1767603728000000000,0,19,0,0,1767604030000000000,0,1767603730000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#3','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":3}','me','{"phase":"not_ready","why":"the model has cost $0.25, and max_cost is $0.25","title":"Extend the shop","url":"https://github.example/acme/shop/pull/3","head":"efcc5e9903c0df3a23f9390ca13938c7fbf7c89b","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:03:10Z"}],"open_findings":1,"open_questions":1,"since":"2026-01-05T09:03:11Z"}',0,'{"args":["review-pr","github.example/acme/shop#3","--auto-merge=true","--max-cost=0.25"],"dir":"/home/author/shop"}',1,'{"id":"loop-XRV44ZLDZPZT2XUPNSXLJEJ6OY","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-3-78af72.log"}',1767603790000000000,0,17,0,0,1767604091000000000,0,1767603791000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#4','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":4}','me','{"phase":"not_ready","why":"out of rounds after 1 round of fixes","title":"Extend the shop","url":"https://github.example/acme/shop/pull/4","head":"36ece536b4f06a1c8372e45ddd6d437a90450e38","round":2,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:04:14Z"}],"open_findings":1,"open_questions":1,"since":"2026-01-05T09:04:15Z"}',0,'{"args":["review-pr","github.example/acme/shop#4","--auto-merge=true","--max-rounds=1"],"dir":"/home/author/shop"}',1,'{"id":"loop-XRVXQSG7YD6TJSSRPC6OU2XVXT","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-4-a9ed1a.log"}',1767603851000000000,0,39,0,0,1767604155000000000,0,1767603855000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#5','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":5}','me','{"phase":"blocked","why":"it has the label do not merge","title":"Extend the shop","url":"https://github.example/acme/shop/pull/5","head":"02db9ec246bae7685928994fef56962af53f6345","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:05:15Z"}],"open_findings":0,"open_questions":0,"since":"2026-01-05T09:06:16Z"}',0,'{"args":["review-pr","github.example/acme/shop#5","--auto-merge=true"],"dir":"/home/author/shop"}',2,'{"id":"loop-BNQSJAK4YUPNTYQAIQIDL2HP5N","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-5-7a6602.log"}',1767603976000000000,0,12,1,0,1767604276000000000,0,1767603976000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#6','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":6}','me','{"phase":"blocked","why":"it has the label do not merge","title":"Extend the shop","url":"https://github.example/acme/shop/pull/6","head":"c3da7ededbab0adb7990e08b66f892517fa09ed3","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:07:16Z"}],"open_findings":0,"open_questions":1,"since":"2026-01-05T09:07:17Z"}',0,'{"args":["review-pr","github.example/acme/shop#6","--auto-merge=true"],"dir":"/home/author/shop"}',1,'{"id":"loop-HGPRUTK452TK25T6YTF57BFNLW","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-6-4bd2b2.log"}',1767604036000000000,0,11,0,0,1767604337000000000,0,1767604037000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#7','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":7}','me','{"phase":"blocked","why":"1 thread by maintainer still open","title":"Extend the shop","url":"https://github.example/acme/shop/pull/7","head":"e98245542a000ce45bfa905d6711a80e47499ef0","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:08:17Z"}],"open_findings":0,"open_questions":0,"since":"2026-01-05T09:09:19Z"}',0,'{"args":["review-pr","github.example/acme/shop#7","--auto-merge=true"],"dir":"/home/author/shop"}',2,'{"id":"loop-Y4PLC5E7NFP7FXXT4DBLX3SPYL","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-7-f56d80.log"}',1767604159000000000,0,21,1,0,1767604459000000000,0,1767604159000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#8','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":8}','me','{"phase":"not_ready","why":"could not push 7866352 to change-8: the push was refused (remote: This branch is locked. error: failed to push some refs to ''file:///srv/shop.git'' To file:///srv/shop.git ! 78663527295b01a4b1c99dd8fb3d889c54cf8915:refs/heads/change-8 [remote rejected] (pre-receive hook declined) Done): check the branch''s rules, and that the token may write to it","title":"Extend the shop","url":"https://github.example/acme/shop/pull/8","head":"511dc7b0178992e09d1e8c7752e05b34fe2e61e6","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:10:19Z"}],"open_findings":1,"open_questions":1,"since":"2026-01-05T09:10:20Z"}',0,'{"args":["review-pr","github.example/acme/shop#8","--auto-merge=true"],"dir":"/home/author/shop"}',1,'{"id":"loop-LX34BXWGDGQRW4FY6FBA46NKRE","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-8-b436f4.log"}',1767604219000000000,0,24,0,0,1767604520000000000,0,1767604220000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#9','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":9}','me','{"phase":"working","why":"answer 1 thread","title":"Extend the shop","url":"https://github.example/acme/shop/pull/9","head":"451da9ba37c856f2b700c54b05833f559f9ef738","round":2,"reviewers":[{"name":"copilot","standing":"not_asked"}],"open_findings":0,"open_questions":0,"since":"2026-01-05T09:11:20Z"}',0,'{"args":["review-pr","github.example/acme/shop#9","--auto-merge=true"],"dir":"/home/author/shop"}',1,'{"id":"loop-XLBE5TLDKMEBGHV4FTQWYR7HR4","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-9-a1ce63.log"}',1767604280000000000,1767604310000000000,22,0,0,1767604280000000000,0,1767604280000000000);
INSERT INTO pull_requests VALUES('github.example/acme/shop#10','github.example/acme/shop','{"host":"github.example","owner":"acme","name":"shop","number":10}','me','{"phase":"working","why":"push 736d0c8 to change-10","title":"Extend the shop","url":"https://github.example/acme/shop/pull/10","head":"967dfce24280bfef58a9ed025c1830603e4ef638","round":1,"reviewers":[{"name":"copilot","standing":"finished","since":"2026-01-05T09:11:22Z"}],"open_findings":1,"open_questions":0,"since":"2026-01-05T09:11:22Z"}',0,'{"args":["review-pr","github.example/acme/shop#10","--auto-merge=true"],"dir":"/home/author/shop"}',1,'{"id":"loop-2JUVNEPGYRHB3TL4KI3JQRWRKH","host":"laptop","pid":4242,"log":"/home/author/.local/state/buddhi/logs/acme-shop-10-fff3bf.log"}',1767604281000000000,1767604311000000000,19,0,0,1767604282000000000,0,1767604282000000000);
CREATE TABLE journal (
    pr      TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    at      BIGINT NOT NULL,
    kind    TEXT NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (pr, seq)
);
INSERT INTO journal VALUES('github.example/acme/shop#1',1,1767603600000000000,'head_seen',1,'{"head":"5abc31d29906fb6dd26c5f5f0a8ba3518dfb5dbe"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',2,1767603600000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',3,1767603600000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"5abc31d needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',4,1767603600000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',5,1767603600000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',6,1767603600000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967352","at":"2026-01-05T09:00:00Z","head":"5abc31d29906fb6dd26c5f5f0a8ba3518dfb5dbe"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',7,1767603600000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967359:35adb5329811132a","author":"copilot","origin":"reviewer","thread":"PRRT_4294967358","comment":"PRRC_4294967359","url":"https://github.example/acme/shop/pull/1#discussion_r4294967359","path":"cart.txt","line":1,"text":"This error is dropped.","commit":"5abc31d29906fb6dd26c5f5f0a8ba3518dfb5dbe","at":"2026-01-05T09:00:00Z"},{"id":"PRRC_4294967361:2899fb60c5d804bf","author":"copilot","origin":"reviewer","thread":"PRRT_4294967360","comment":"PRRC_4294967361","url":"https://github.example/acme/shop/pull/1#discussion_r4294967361","path":"keep.txt","line":1,"text":"Is that long enough?","commit":"5abc31d29906fb6dd26c5f5f0a8ba3518dfb5dbe","at":"2026-01-05T09:00:00Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#1',8,1767603600000000000,'heard',1,'{"key":"PRR_4294967357:ba8a09bb843f50a1","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:00:00Z","commit":"5abc31d29906fb6dd26c5f5f0a8ba3518dfb5dbe","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#1',9,1767603600000000000,'began',1,'{"action":"classify","what":"classify 2 findings","why":"the reviews of 5abc31d are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',10,1767603600000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#1',11,1767603600000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967359:35adb5329811132a"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The error is dropped","reason":"The script says so.","path":"cart.txt","line":1},{"findings":["PRRC_4294967361:2899fb60c5d804bf"],"label":"BUSINESS_QUESTION","severity":"medium","confidence":0.9,"title":"How long are carts kept?","reason":"The script says so.","path":"keep.txt","line":1,"choices":{"options":[{"label":"Keep them for 90 days","effect":"fix","text":"Keep them for 90 days."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer"}}],"excerpts":{"PRRC_4294967359:35adb5329811132a":{"code":"   1  _ = err\n"},"PRRC_4294967361:2899fb60c5d804bf":{"code":"   1  30 days\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',12,1767603600000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',13,1767603600000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"sonnet","effort":"medium"},"reason":"confidence 0.90 \u003e= 0.60"},{"point":"p2","disposition":"ESCALATED","action":"escalate","spend":{"model":"sonnet","effort":"medium"},"bar":0.5,"reason":"confidence 0.70 \u003e= bar 0.50 (linear until there is a past day to pace by)","question":{"id":"qd22d60f8f7ea43d9","kind":"finding","pr":{"host":"github.example","owner":"acme","name":"shop","number":1},"source":"copilot","title":"How long are carts kept?","detail":"The script says so.\n\ncopilot: Is that long enough?","path":"keep.txt","line":1,"code":"   1  30 days\n","url":"https://github.example/acme/shop/pull/1#discussion_r4294967361","options":[{"label":"Keep them for 90 days","effect":"fix","text":"Keep them for 90 days."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer","stakes":0.5,"confidence":0.1,"free_text":true,"remember":true}}]}');
INSERT INTO journal VALUES('github.example/acme/shop#1',14,1767603600000000000,'began',1,'{"action":"fix","what":"fix 1 defect","why":"they were left to the model, or you chose a fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',15,1767603600000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#1',16,1767603600000000000,'fixed',1,'{"tip":"bb843215185d6091ed849ccafc86ddc8295cf34a","results":[{"point":"p1","outcome":"applied","commit":"bb843215185d6091ed849ccafc86ddc8295cf34a","detail":"Changed cart.txt."}]}');
INSERT INTO journal VALUES('github.example/acme/shop#1',17,1767603600000000000,'noted',1,'{"text":"No test command was found, so no tests were run. Name one in the settings."}');
INSERT INTO journal VALUES('github.example/acme/shop#1',18,1767603600000000000,'ended',1,'{"action":"fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',19,1767603600000000000,'began',1,'{"action":"push","what":"push bb84321 to change-1","why":"1 fix passed the safety floor"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',20,1767603600000000000,'pushed',1,'{"result":"landed"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',21,1767603600000000000,'ended',1,'{"action":"push"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',22,1767603600000000000,'began',1,'{"action":"reply","what":"answer 2 threads","why":"each gets its commit or its reason"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',23,1767603602000000000,'replied',1,'{"keys":["5c047a77c17e1e41","430eca08f5d5618b"],"resolved":["PRRT_4294967358"]}');
INSERT INTO journal VALUES('github.example/acme/shop#1',24,1767603602000000000,'ended',1,'{"action":"reply"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',25,1767603602000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"bb84321 needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',26,1767603603000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',27,1767603603000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',28,1767603603000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967370","at":"2026-01-05T09:00:03Z","head":"bb843215185d6091ed849ccafc86ddc8295cf34a"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',29,1767603603000000000,'heard',1,'{"key":"PRR_4294967375:f9ab5048043a1f4d","reviewer":"copilot","kind":"clean","at":"2026-01-05T09:00:03Z","commit":"bb843215185d6091ed849ccafc86ddc8295cf34a","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#1',30,1767603603000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',31,1767603604000000000,'summarized',1,'{"digest":"3a36965f0446e93c"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',32,1767603604000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',33,1767603664000000000,'answered',1,'{"question":"qd22d60f8f7ea43d9","answer":{"option":2,"at":"2026-01-05T09:01:04Z"}}');
INSERT INTO journal VALUES('github.example/acme/shop#1',34,1767603664000000000,'began',1,'{"action":"reply","what":"answer 1 thread","why":"each gets its commit or its reason"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',35,1767603665000000000,'replied',1,'{"keys":["eabb984d734c16d6"],"resolved":["PRRT_4294967360"]}');
INSERT INTO journal VALUES('github.example/acme/shop#1',36,1767603665000000000,'ended',1,'{"action":"reply"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',37,1767603665000000000,'began',1,'{"action":"merge","what":"merge bb84321 (squash)","why":"reviewed by copilot, with every finding settled"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',38,1767603666000000000,'merge_asked',1,'{}');
INSERT INTO journal VALUES('github.example/acme/shop#1',39,1767603666000000000,'ended',1,'{"action":"merge"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',40,1767603666000000000,'state_seen',1,'{"state":"MERGED","commit":"5a1bbf70bbb52413e37851ddf73f68f3b539af05"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',41,1767603666000000000,'began',1,'{"action":"delete-branch","what":"delete the branch change-1","why":"the merge has been read back"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',42,1767603667000000000,'branch_settled',1,'{}');
INSERT INTO journal VALUES('github.example/acme/shop#1',43,1767603667000000000,'ended',1,'{"action":"delete-branch"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',44,1767603667000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',45,1767603668000000000,'summarized',1,'{"digest":"89aae89b48d1dfc7"}');
INSERT INTO journal VALUES('github.example/acme/shop#1',46,1767603668000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',1,1767603728000000000,'head_seen',1,'{"head":"ef82aa0776b3066d571ead16fddd8355212599d6"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',2,1767603728000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',3,1767603728000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"ef82aa0 needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',4,1767603728000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',5,1767603728000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',6,1767603728000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967379","at":"2026-01-05T09:02:08Z","head":"ef82aa0776b3066d571ead16fddd8355212599d6"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',7,1767603728000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967386:10be7d35985e77ce","author":"copilot","origin":"reviewer","thread":"PRRT_4294967385","comment":"PRRC_4294967386","url":"https://github.example/acme/shop/pull/2#discussion_r4294967386","path":"price.txt","line":1,"text":"Who gets the odd cent?","commit":"ef82aa0776b3066d571ead16fddd8355212599d6","at":"2026-01-05T09:02:08Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#2',8,1767603728000000000,'heard',1,'{"key":"PRR_4294967384:726739fb53c849a7","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:02:08Z","commit":"ef82aa0776b3066d571ead16fddd8355212599d6","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#2',9,1767603728000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of ef82aa0 are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',10,1767603728000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#2',11,1767603728000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967386:10be7d35985e77ce"],"label":"BUSINESS_QUESTION","severity":"medium","confidence":0.9,"title":"Which way do prices round?","reason":"The script says so.","path":"price.txt","line":1,"choices":{"options":[{"label":"Round up","effect":"fix","text":"Round up."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer"}}],"excerpts":{"PRRC_4294967386:10be7d35985e77ce":{"code":"   1  round down\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',12,1767603728000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',13,1767603728000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"ESCALATED","action":"escalate","spend":{"model":"sonnet","effort":"medium"},"bar":0.518,"reason":"confidence 0.70 \u003e= bar 0.52 (linear until there is a past day to pace by)","question":{"id":"q5f9791ca5fdeb9a8","kind":"finding","pr":{"host":"github.example","owner":"acme","name":"shop","number":2},"source":"copilot","title":"Which way do prices round?","detail":"The script says so.\n\ncopilot: Who gets the odd cent?","path":"price.txt","line":1,"code":"   1  round down\n","url":"https://github.example/acme/shop/pull/2#discussion_r4294967386","options":[{"label":"Round up","effect":"fix","text":"Round up."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer","stakes":0.5,"confidence":0.1,"free_text":true,"remember":true}}]}');
INSERT INTO journal VALUES('github.example/acme/shop#2',14,1767603728000000000,'began',1,'{"action":"reply","what":"answer 1 thread","why":"each gets its commit or its reason"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',15,1767603729000000000,'replied',1,'{"keys":["ef6abfcafb28bb92"]}');
INSERT INTO journal VALUES('github.example/acme/shop#2',16,1767603729000000000,'ended',1,'{"action":"reply"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',17,1767603729000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',18,1767603730000000000,'summarized',1,'{"digest":"7b8e30a71e42c7ed"}');
INSERT INTO journal VALUES('github.example/acme/shop#2',19,1767603730000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',1,1767603790000000000,'head_seen',1,'{"head":"efcc5e9903c0df3a23f9390ca13938c7fbf7c89b"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',2,1767603790000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',3,1767603790000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"efcc5e9 needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',4,1767603790000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',5,1767603790000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',6,1767603790000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967390","at":"2026-01-05T09:03:10Z","head":"efcc5e9903c0df3a23f9390ca13938c7fbf7c89b"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',7,1767603790000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967397:56bcd5ae7e95ffaa","author":"copilot","origin":"reviewer","thread":"PRRT_4294967396","comment":"PRRC_4294967397","url":"https://github.example/acme/shop/pull/3#discussion_r4294967397","path":"tax.txt","line":1,"text":"This error is dropped.","commit":"efcc5e9903c0df3a23f9390ca13938c7fbf7c89b","at":"2026-01-05T09:03:10Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#3',8,1767603790000000000,'heard',1,'{"key":"PRR_4294967395:21e8d093270d6893","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:03:10Z","commit":"efcc5e9903c0df3a23f9390ca13938c7fbf7c89b","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#3',9,1767603790000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of efcc5e9 are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',10,1767603790000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#3',11,1767603790000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967397:56bcd5ae7e95ffaa"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The error is dropped","reason":"The script says so.","path":"tax.txt","line":1}],"excerpts":{"PRRC_4294967397:56bcd5ae7e95ffaa":{"code":"   1  _ = err\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',12,1767603790000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',13,1767603790000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"sonnet","effort":"medium"},"reason":"confidence 0.90 \u003e= 0.60"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#3',14,1767603790000000000,'decided',1,'{"decisions":[{"disposition":"ESCALATED","action":"escalate","spend":{"model":"opus","effort":"high"},"bar":0.536,"reason":"confidence 0.80 \u003e= bar 0.54 (linear until there is a past day to pace by)","question":{"id":"qff091fd9d18de698","kind":"limit","pr":{"host":"github.example","owner":"acme","name":"shop","number":3},"source":"buddhi","title":"The limit on cost is reached, with 1 finding open","detail":"The model has cost $0.25, and max_cost is $0.25. Defects found in each round: 1.","url":"https://github.example/acme/shop/pull/3","options":[{"label":"Stop; I will take it from here","effect":"stop"},{"label":"Allow as much again","effect":"retry"}],"starred":0,"why":"The limit is there so that a person looks before more is spent.","stakes":0.7,"confidence":0.1,"free_text":false}}],"block":"limit/cost"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',15,1767603790000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',16,1767603791000000000,'summarized',1,'{"digest":"14d29cd6ce5c244e"}');
INSERT INTO journal VALUES('github.example/acme/shop#3',17,1767603791000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',1,1767603851000000000,'head_seen',1,'{"head":"50228a3be99e2aa845f621a3bcf1b4a2dfc777cc"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',2,1767603851000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',3,1767603851000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"50228a3 needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',4,1767603851000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',5,1767603851000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',6,1767603851000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967399","at":"2026-01-05T09:04:11Z","head":"50228a3be99e2aa845f621a3bcf1b4a2dfc777cc"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',7,1767603851000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967406:09d050ef721fbd3e","author":"copilot","origin":"reviewer","thread":"PRRT_4294967405","comment":"PRRC_4294967406","url":"https://github.example/acme/shop/pull/4#discussion_r4294967406","path":"stock.txt","line":1,"text":"The first flaw.","commit":"50228a3be99e2aa845f621a3bcf1b4a2dfc777cc","at":"2026-01-05T09:04:11Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#4',8,1767603851000000000,'heard',1,'{"key":"PRR_4294967404:533020fa13dd2c35","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:04:11Z","commit":"50228a3be99e2aa845f621a3bcf1b4a2dfc777cc","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#4',9,1767603851000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of 50228a3 are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',10,1767603851000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#4',11,1767603851000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967406:09d050ef721fbd3e"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The first flaw.","reason":"The script says so.","path":"stock.txt","line":1}],"excerpts":{"PRRC_4294967406:09d050ef721fbd3e":{"code":"   1  first flaw\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',12,1767603851000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',13,1767603851000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"haiku","effort":"low"},"reason":"confidence 0.90 \u003e= 0.60"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#4',14,1767603851000000000,'began',1,'{"action":"fix","what":"fix 1 defect","why":"they were left to the model, or you chose a fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',15,1767603851000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#4',16,1767603851000000000,'fixed',1,'{"tip":"36ece536b4f06a1c8372e45ddd6d437a90450e38","results":[{"point":"p1","outcome":"applied","commit":"36ece536b4f06a1c8372e45ddd6d437a90450e38","detail":"Changed stock.txt."}]}');
INSERT INTO journal VALUES('github.example/acme/shop#4',17,1767603851000000000,'noted',1,'{"text":"No test command was found, so no tests were run. Name one in the settings."}');
INSERT INTO journal VALUES('github.example/acme/shop#4',18,1767603851000000000,'ended',1,'{"action":"fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',19,1767603851000000000,'began',1,'{"action":"push","what":"push 36ece53 to change-4","why":"1 fix passed the safety floor"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',20,1767603851000000000,'pushed',1,'{"result":"landed"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',21,1767603851000000000,'ended',1,'{"action":"push"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',22,1767603851000000000,'began',1,'{"action":"reply","what":"answer 1 thread","why":"each gets its commit or its reason"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',23,1767603853000000000,'replied',1,'{"keys":["0ed0030d89860298"],"resolved":["PRRT_4294967405"]}');
INSERT INTO journal VALUES('github.example/acme/shop#4',24,1767603853000000000,'ended',1,'{"action":"reply"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',25,1767603853000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"36ece53 needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',26,1767603854000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',27,1767603854000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',28,1767603854000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967413","at":"2026-01-05T09:04:14Z","head":"36ece536b4f06a1c8372e45ddd6d437a90450e38"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',29,1767603854000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967420:25a1e8028a8d0447","author":"copilot","origin":"reviewer","thread":"PRRT_4294967419","comment":"PRRC_4294967420","url":"https://github.example/acme/shop/pull/4#discussion_r4294967420","path":"stock.txt","line":1,"text":"The second flaw.","commit":"36ece536b4f06a1c8372e45ddd6d437a90450e38","at":"2026-01-05T09:04:14Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#4',30,1767603854000000000,'heard',1,'{"key":"PRR_4294967418:3fc42443d6336019","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:04:14Z","commit":"36ece536b4f06a1c8372e45ddd6d437a90450e38","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#4',31,1767603854000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of 36ece53 are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',32,1767603854000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#4',33,1767603854000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967420:25a1e8028a8d0447"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The second flaw.","reason":"The script says so.","path":"stock.txt","line":1}],"excerpts":{"PRRC_4294967420:25a1e8028a8d0447":{"code":"   1  second flaw\n","written_by":"36ece536b4f06a1c8372e45ddd6d437a90450e38"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',34,1767603854000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',35,1767603854000000000,'decided',1,'{"decisions":[{"point":"p2","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"haiku","effort":"low"},"reason":"confidence 0.90 \u003e= 0.60"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#4',36,1767603854000000000,'decided',1,'{"decisions":[{"disposition":"ESCALATED","action":"escalate","spend":{"model":"sonnet","effort":"medium"},"bar":0.554,"reason":"confidence 0.80 \u003e= bar 0.55 (linear until there is a past day to pace by)","question":{"id":"q32562c5032ed54fb","kind":"limit","pr":{"host":"github.example","owner":"acme","name":"shop","number":4},"source":"buddhi","title":"The limit on rounds is reached, with 1 finding open","detail":"Out of rounds after 1 round of fixes. Defects found in each round: 1 → 1.","url":"https://github.example/acme/shop/pull/4","options":[{"label":"Stop; I will take it from here","effect":"stop"},{"label":"Allow as much again","effect":"retry"}],"starred":0,"why":"The limit is there so that a person looks before more is spent.","stakes":0.7,"confidence":0.1,"free_text":false}}],"block":"limit/rounds"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',37,1767603854000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',38,1767603855000000000,'summarized',1,'{"digest":"0783ba0f7a54091d"}');
INSERT INTO journal VALUES('github.example/acme/shop#4',39,1767603855000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',1,1767603915000000000,'head_seen',1,'{"head":"02db9ec246bae7685928994fef56962af53f6345"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',2,1767603915000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',3,1767603915000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"02db9ec needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',4,1767603915000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',5,1767603915000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',6,1767603915000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967422","at":"2026-01-05T09:05:15Z","head":"02db9ec246bae7685928994fef56962af53f6345"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',7,1767603915000000000,'heard',1,'{"key":"PRR_4294967427:d96ca8ebaed953e7","reviewer":"copilot","kind":"clean","at":"2026-01-05T09:05:15Z","commit":"02db9ec246bae7685928994fef56962af53f6345","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#5',8,1767603915000000000,'decided',1,'{"decisions":[{"disposition":"ESCALATED","action":"escalate","spend":{"model":"opus","effort":"high"},"bar":0.572,"reason":"confidence 0.80 \u003e= bar 0.57 (linear until there is a past day to pace by)","question":{"id":"q89e7b5d804f9fac4","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":5},"source":"buddhi","title":"Not ready: it has the label do not merge","detail":"Whoever added the label can remove it.","url":"https://github.example/acme/shop/pull/5","options":[{"label":"Keep watching","effect":"wait"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"The loop goes on by itself once this is cleared.","stakes":0.7,"confidence":0.1,"free_text":false}}],"block":"label"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',9,1767603915000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',10,1767603916000000000,'summarized',1,'{"digest":"7c2f65eab4537426"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',11,1767603916000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#5',12,1767603976000000000,'answered',1,'{"question":"q89e7b5d804f9fac4","answer":{"option":1,"at":"2026-01-05T09:06:16Z"}}');
INSERT INTO journal VALUES('github.example/acme/shop#6',1,1767604036000000000,'head_seen',1,'{"head":"c3da7ededbab0adb7990e08b66f892517fa09ed3"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',2,1767604036000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',3,1767604036000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"c3da7ed needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',4,1767604036000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',5,1767604036000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',6,1767604036000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967429","at":"2026-01-05T09:07:16Z","head":"c3da7ededbab0adb7990e08b66f892517fa09ed3"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',7,1767604036000000000,'heard',1,'{"key":"PRR_4294967434:534e6483aabbadf6","reviewer":"copilot","kind":"clean","at":"2026-01-05T09:07:16Z","commit":"c3da7ededbab0adb7990e08b66f892517fa09ed3","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#6',8,1767604036000000000,'decided',1,'{"decisions":[{"disposition":"ESCALATED","action":"escalate","spend":{"model":"opus","effort":"high"},"bar":0.59,"reason":"confidence 0.80 \u003e= bar 0.59 (linear until there is a past day to pace by)","question":{"id":"qd25f68b4a1d82363","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":6},"source":"buddhi","title":"Not ready: it has the label do not merge","detail":"Whoever added the label can remove it.","url":"https://github.example/acme/shop/pull/6","options":[{"label":"Keep watching","effect":"wait"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"The loop goes on by itself once this is cleared.","stakes":0.7,"confidence":0.1,"free_text":false}}],"block":"label"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',9,1767604036000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',10,1767604037000000000,'summarized',1,'{"digest":"5caeff4655fea21a"}');
INSERT INTO journal VALUES('github.example/acme/shop#6',11,1767604037000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',1,1767604097000000000,'head_seen',1,'{"head":"e98245542a000ce45bfa905d6711a80e47499ef0"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',2,1767604097000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967351:0c19d42f67f167f2","author":"maintainer","origin":"person","thread":"PRRT_4294967350","comment":"PRRC_4294967351","url":"https://github.example/acme/shop/pull/7#discussion_r4294967351","path":"names.txt","line":1,"text":"I dislike the naming.","commit":"e98245542a000ce45bfa905d6711a80e47499ef0","prose":true,"at":"2026-01-05T09:00:00Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#7',3,1767604097000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',4,1767604097000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"e982455 needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',5,1767604097000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',6,1767604097000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',7,1767604097000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967436","at":"2026-01-05T09:08:17Z","head":"e98245542a000ce45bfa905d6711a80e47499ef0"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',8,1767604097000000000,'heard',1,'{"key":"PRR_4294967441:aca3b738d245ee7b","reviewer":"copilot","kind":"clean","at":"2026-01-05T09:08:17Z","commit":"e98245542a000ce45bfa905d6711a80e47499ef0","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#7',9,1767604097000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of e982455 are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',10,1767604097000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#7',11,1767604097000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967351:0c19d42f67f167f2"],"label":"INVALID","severity":"low","confidence":0.9,"title":"naming","reason":"the name is the usual one","path":"names.txt","line":1}],"excerpts":{"PRRC_4294967351:0c19d42f67f167f2":{"code":"   1  A name.\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',12,1767604097000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',13,1767604097000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"DISCARDED","action":"skip","reason":"discarded by predicate[0]"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#7',14,1767604097000000000,'began',1,'{"action":"reply","what":"answer 1 thread","why":"each gets its commit or its reason"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',15,1767604098000000000,'replied',1,'{"keys":["0ece00d00fc252ca"]}');
INSERT INTO journal VALUES('github.example/acme/shop#7',16,1767604098000000000,'ended',1,'{"action":"reply"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',17,1767604098000000000,'decided',1,'{"decisions":[{"disposition":"ESCALATED","action":"escalate","spend":{"model":"opus","effort":"high"},"bar":0.608,"reason":"confidence 0.80 \u003e= bar 0.61 (linear until there is a past day to pace by)","question":{"id":"q13ac09fb0ff753d9","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":7},"source":"buddhi","title":"Not ready: 1 thread by maintainer still open","detail":"They, or anyone with write access, can resolve it.","url":"https://github.example/acme/shop/pull/7","options":[{"label":"Keep watching","effect":"wait"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"The loop goes on by itself once this is cleared.","stakes":0.7,"confidence":0.1,"free_text":false}}],"block":"threads"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',18,1767604098000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',19,1767604099000000000,'summarized',1,'{"digest":"dbadc301eba11973"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',20,1767604099000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#7',21,1767604159000000000,'answered',1,'{"question":"q13ac09fb0ff753d9","answer":{"option":1,"at":"2026-01-05T09:09:19Z"}}');
INSERT INTO journal VALUES('github.example/acme/shop#8',1,1767604219000000000,'head_seen',1,'{"head":"511dc7b0178992e09d1e8c7752e05b34fe2e61e6"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',2,1767604219000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',3,1767604219000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"511dc7b needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',4,1767604219000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',5,1767604219000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',6,1767604219000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967445","at":"2026-01-05T09:10:19Z","head":"511dc7b0178992e09d1e8c7752e05b34fe2e61e6"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',7,1767604219000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967452:f87be4a7bf7fad71","author":"copilot","origin":"reviewer","thread":"PRRT_4294967451","comment":"PRRC_4294967452","url":"https://github.example/acme/shop/pull/8#discussion_r4294967452","path":"mail.txt","line":1,"text":"This error is dropped.","commit":"511dc7b0178992e09d1e8c7752e05b34fe2e61e6","at":"2026-01-05T09:10:19Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#8',8,1767604219000000000,'heard',1,'{"key":"PRR_4294967450:7ebdc129fe5d66f4","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:10:19Z","commit":"511dc7b0178992e09d1e8c7752e05b34fe2e61e6","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#8',9,1767604219000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of 511dc7b are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',10,1767604219000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#8',11,1767604219000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967452:f87be4a7bf7fad71"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The error is dropped","reason":"The script says so.","path":"mail.txt","line":1}],"excerpts":{"PRRC_4294967452:f87be4a7bf7fad71":{"code":"   1  _ = err\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',12,1767604219000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',13,1767604219000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"sonnet","effort":"medium"},"reason":"confidence 0.90 \u003e= 0.60"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#8',14,1767604219000000000,'began',1,'{"action":"fix","what":"fix 1 defect","why":"they were left to the model, or you chose a fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',15,1767604219000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#8',16,1767604219000000000,'fixed',1,'{"tip":"78663527295b01a4b1c99dd8fb3d889c54cf8915","results":[{"point":"p1","outcome":"applied","commit":"78663527295b01a4b1c99dd8fb3d889c54cf8915","detail":"Changed mail.txt."}]}');
INSERT INTO journal VALUES('github.example/acme/shop#8',17,1767604219000000000,'noted',1,'{"text":"No test command was found, so no tests were run. Name one in the settings."}');
INSERT INTO journal VALUES('github.example/acme/shop#8',18,1767604219000000000,'ended',1,'{"action":"fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',19,1767604219000000000,'began',1,'{"action":"push","what":"push 7866352 to change-8","why":"1 fix passed the safety floor"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',20,1767604219000000000,'failed',1,'{"action":"push","error":"the push was refused (remote: This branch is locked. error: failed to push some refs to ''file:///srv/shop.git'' To file:///srv/shop.git ! 78663527295b01a4b1c99dd8fb3d889c54cf8915:refs/heads/change-8 [remote rejected] (pre-receive hook declined) Done): check the branch''s rules, and that the token may write to it","refused":true}');
INSERT INTO journal VALUES('github.example/acme/shop#8',21,1767604219000000000,'decided',1,'{"decisions":[{"disposition":"ESCALATED","action":"escalate","spend":{"model":"opus","effort":"high"},"bar":0.626,"reason":"confidence 0.80 \u003e= bar 0.63 (linear until there is a past day to pace by)","question":{"id":"q55492bca2f5679f0","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":8},"source":"buddhi","title":"Buddhi could not push 7866352 to change-8","detail":"the push was refused (remote: This branch is locked. error: failed to push some refs to ''file:///srv/shop.git'' To file:///srv/shop.git ! 78663527295b01a4b1c99dd8fb3d889c54cf8915:refs/heads/change-8 [remote rejected] (pre-receive hook declined) Done): check the branch''s rules, and that the token may write to it","url":"https://github.example/acme/shop/pull/8","options":[{"label":"Try again","effect":"retry"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"Nothing was lost; once the cause is mended the loop goes on from here.","stakes":0.7,"confidence":0.1,"free_text":false}}],"block":"failing/push"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',22,1767604219000000000,'began',1,'{"action":"summarize","what":"update the summary comment","why":"the record has changed"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',23,1767604220000000000,'summarized',1,'{"digest":"b0bf0c7a7d1daeae"}');
INSERT INTO journal VALUES('github.example/acme/shop#8',24,1767604220000000000,'ended',1,'{"action":"summarize"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',1,1767604280000000000,'head_seen',1,'{"head":"4a724eaf8f36160aa58277bc3f8b272989163e27"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',2,1767604280000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',3,1767604280000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"4a724ea needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',4,1767604280000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',5,1767604280000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',6,1767604280000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967454","at":"2026-01-05T09:11:20Z","head":"4a724eaf8f36160aa58277bc3f8b272989163e27"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',7,1767604280000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967461:741f77924ddb55d7","author":"copilot","origin":"reviewer","thread":"PRRT_4294967460","comment":"PRRC_4294967461","url":"https://github.example/acme/shop/pull/9#discussion_r4294967461","path":"pay.txt","line":1,"text":"This error is dropped.","commit":"4a724eaf8f36160aa58277bc3f8b272989163e27","at":"2026-01-05T09:11:20Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#9',8,1767604280000000000,'heard',1,'{"key":"PRR_4294967459:4adcd13b264495c4","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:11:20Z","commit":"4a724eaf8f36160aa58277bc3f8b272989163e27","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#9',9,1767604280000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of 4a724ea are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',10,1767604280000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#9',11,1767604280000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967461:741f77924ddb55d7"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The error is dropped","reason":"The script says so.","path":"pay.txt","line":1}],"excerpts":{"PRRC_4294967461:741f77924ddb55d7":{"code":"   1  _ = err\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',12,1767604280000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',13,1767604280000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"sonnet","effort":"medium"},"reason":"confidence 0.90 \u003e= 0.60"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#9',14,1767604280000000000,'began',1,'{"action":"fix","what":"fix 1 defect","why":"they were left to the model, or you chose a fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',15,1767604280000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#9',16,1767604280000000000,'fixed',1,'{"tip":"451da9ba37c856f2b700c54b05833f559f9ef738","results":[{"point":"p1","outcome":"applied","commit":"451da9ba37c856f2b700c54b05833f559f9ef738","detail":"Changed pay.txt."}]}');
INSERT INTO journal VALUES('github.example/acme/shop#9',17,1767604280000000000,'noted',1,'{"text":"No test command was found, so no tests were run. Name one in the settings."}');
INSERT INTO journal VALUES('github.example/acme/shop#9',18,1767604280000000000,'ended',1,'{"action":"fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',19,1767604280000000000,'began',1,'{"action":"push","what":"push 451da9b to change-9","why":"1 fix passed the safety floor"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',20,1767604280000000000,'pushed',1,'{"result":"landed"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',21,1767604280000000000,'ended',1,'{"action":"push"}');
INSERT INTO journal VALUES('github.example/acme/shop#9',22,1767604280000000000,'began',1,'{"action":"reply","what":"answer 1 thread","why":"each gets its commit or its reason"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',1,1767604281000000000,'head_seen',1,'{"head":"967dfce24280bfef58a9ed025c1830603e4ef638"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',2,1767604281000000000,'base_seen',1,'{"branch":"main"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',3,1767604281000000000,'began',1,'{"action":"summon","what":"summon copilot","why":"967dfce needs a review"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',4,1767604282000000000,'summoned',1,'{"reviewer":"copilot"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',5,1767604282000000000,'ended',1,'{"action":"summon"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',6,1767604282000000000,'called',1,'{"reviewer":"copilot","id":"RRE_4294967468","at":"2026-01-05T09:11:22Z","head":"967dfce24280bfef58a9ed025c1830603e4ef638"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',7,1767604282000000000,'seen',1,'{"findings":[{"id":"PRRC_4294967475:601674fe104bdbcd","author":"copilot","origin":"reviewer","thread":"PRRT_4294967474","comment":"PRRC_4294967475","url":"https://github.example/acme/shop/pull/10#discussion_r4294967475","path":"ship.txt","line":1,"text":"This error is dropped.","commit":"967dfce24280bfef58a9ed025c1830603e4ef638","at":"2026-01-05T09:11:22Z"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#10',8,1767604282000000000,'heard',1,'{"key":"PRR_4294967473:fbeca027420c7741","reviewer":"copilot","kind":"findings","at":"2026-01-05T09:11:22Z","commit":"967dfce24280bfef58a9ed025c1830603e4ef638","final":true}');
INSERT INTO journal VALUES('github.example/acme/shop#10',9,1767604282000000000,'began',1,'{"action":"classify","what":"classify 1 finding","why":"the reviews of 967dfce are in"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',10,1767604282000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#10',11,1767604282000000000,'classified',1,'{"verdicts":[{"findings":["PRRC_4294967475:601674fe104bdbcd"],"label":"SUBSTANTIVE","severity":"medium","confidence":0.9,"title":"The error is dropped","reason":"The script says so.","path":"ship.txt","line":1}],"excerpts":{"PRRC_4294967475:601674fe104bdbcd":{"code":"   1  _ = err\n"}},"description":"e3b0c44298fc1c14"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',12,1767604282000000000,'ended',1,'{"action":"classify"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',13,1767604282000000000,'decided',1,'{"decisions":[{"point":"p1","disposition":"MODEL_HANDLED","action":"fix","spend":{"model":"sonnet","effort":"medium"},"reason":"confidence 0.90 \u003e= 0.60"}]}');
INSERT INTO journal VALUES('github.example/acme/shop#10',14,1767604282000000000,'began',1,'{"action":"fix","what":"fix 1 defect","why":"they were left to the model, or you chose a fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',15,1767604282000000000,'spent',1,'{"launches":1,"usd":0.25}');
INSERT INTO journal VALUES('github.example/acme/shop#10',16,1767604282000000000,'fixed',1,'{"tip":"736d0c80dcd5c6ba7bce52532f80ec9cf3c4ad19","results":[{"point":"p1","outcome":"applied","commit":"736d0c80dcd5c6ba7bce52532f80ec9cf3c4ad19","detail":"Changed ship.txt."}]}');
INSERT INTO journal VALUES('github.example/acme/shop#10',17,1767604282000000000,'noted',1,'{"text":"No test command was found, so no tests were run. Name one in the settings."}');
INSERT INTO journal VALUES('github.example/acme/shop#10',18,1767604282000000000,'ended',1,'{"action":"fix"}');
INSERT INTO journal VALUES('github.example/acme/shop#10',19,1767604282000000000,'began',1,'{"action":"push","what":"push 736d0c8 to change-10","why":"1 fix passed the safety floor"}');
CREATE TABLE sequences (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO sequences VALUES('budget/me',0);
INSERT INTO sequences VALUES('questions',8);
CREATE TABLE questions (
    id         TEXT PRIMARY KEY,
    number     BIGINT NOT NULL UNIQUE,
    person     TEXT NOT NULL,
    pr         TEXT NOT NULL,
    body       TEXT NOT NULL,
    scope      TEXT NOT NULL,
    state      TEXT NOT NULL,
    bar        DOUBLE PRECISION NOT NULL,
    reason     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    asked_at   BIGINT NOT NULL,
    open       BOOLEAN NOT NULL DEFAULT TRUE,
    ended_at   BIGINT NOT NULL DEFAULT 0,
    answer     TEXT NOT NULL DEFAULT '{}',
    closed_why TEXT NOT NULL DEFAULT ''
);
INSERT INTO questions VALUES('qd22d60f8f7ea43d9',1,'me','github.example/acme/shop#1','{"id":"qd22d60f8f7ea43d9","kind":"finding","pr":{"host":"github.example","owner":"acme","name":"shop","number":1},"source":"copilot","title":"How long are carts kept?","detail":"The script says so.\n\ncopilot: Is that long enough?","path":"keep.txt","line":1,"code":"   1  30 days\n","url":"https://github.example/acme/shop/pull/1#discussion_r4294967361","options":[{"label":"Keep them for 90 days","effect":"fix","text":"Keep them for 90 days."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer","stakes":0.5,"confidence":0.1,"free_text":true,"remember":true}','__global__/github.example%2Facme%2Fshop/1','answered',0.5,'confidence 0.70 >= bar 0.50 (linear until there is a past day to pace by)',1767603600000000000,1767603600000000000,0,1767603664000000000,'{"option":2,"at":"2026-01-05T09:01:04Z"}','');
INSERT INTO questions VALUES('q5f9791ca5fdeb9a8',2,'me','github.example/acme/shop#2','{"id":"q5f9791ca5fdeb9a8","kind":"finding","pr":{"host":"github.example","owner":"acme","name":"shop","number":2},"source":"copilot","title":"Which way do prices round?","detail":"The script says so.\n\ncopilot: Who gets the odd cent?","path":"price.txt","line":1,"code":"   1  round down\n","url":"https://github.example/acme/shop/pull/2#discussion_r4294967386","options":[{"label":"Round up","effect":"fix","text":"Round up."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer","stakes":0.5,"confidence":0.1,"free_text":true,"remember":true}','__global__/github.example%2Facme%2Fshop/2','asked',0.51800000000000001598,'confidence 0.70 >= bar 0.52 (linear until there is a past day to pace by)',1767603728000000000,1767603728000000000,1,0,'{}','');
INSERT INTO questions VALUES('qff091fd9d18de698',3,'me','github.example/acme/shop#3','{"id":"qff091fd9d18de698","kind":"limit","pr":{"host":"github.example","owner":"acme","name":"shop","number":3},"source":"buddhi","title":"The limit on cost is reached, with 1 finding open","detail":"The model has cost $0.25, and max_cost is $0.25. Defects found in each round: 1.","url":"https://github.example/acme/shop/pull/3","options":[{"label":"Stop; I will take it from here","effect":"stop"},{"label":"Allow as much again","effect":"retry"}],"starred":0,"why":"The limit is there so that a person looks before more is spent.","stakes":0.7,"confidence":0.1,"free_text":false}','__global__/github.example%2Facme%2Fshop/3','asked',0.53600000000000003197,'confidence 0.80 >= bar 0.54 (linear until there is a past day to pace by)',1767603790000000000,1767603790000000000,1,0,'{}','');
INSERT INTO questions VALUES('q32562c5032ed54fb',4,'me','github.example/acme/shop#4','{"id":"q32562c5032ed54fb","kind":"limit","pr":{"host":"github.example","owner":"acme","name":"shop","number":4},"source":"buddhi","title":"The limit on rounds is reached, with 1 finding open","detail":"Out of rounds after 1 round of fixes. Defects found in each round: 1 → 1.","url":"https://github.example/acme/shop/pull/4","options":[{"label":"Stop; I will take it from here","effect":"stop"},{"label":"Allow as much again","effect":"retry"}],"starred":0,"why":"The limit is there so that a person looks before more is spent.","stakes":0.7,"confidence":0.1,"free_text":false}','__global__/github.example%2Facme%2Fshop/4','asked',0.55400000000000004796,'confidence 0.80 >= bar 0.55 (linear until there is a past day to pace by)',1767603854000000000,1767603854000000000,1,0,'{}','');
INSERT INTO questions VALUES('q89e7b5d804f9fac4',5,'me','github.example/acme/shop#5','{"id":"q89e7b5d804f9fac4","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":5},"source":"buddhi","title":"Not ready: it has the label do not merge","detail":"Whoever added the label can remove it.","url":"https://github.example/acme/shop/pull/5","options":[{"label":"Keep watching","effect":"wait"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"The loop goes on by itself once this is cleared.","stakes":0.7,"confidence":0.1,"free_text":false}','__global__/github.example%2Facme%2Fshop/5','answered',0.57199999999999995292,'confidence 0.80 >= bar 0.57 (linear until there is a past day to pace by)',1767603915000000000,1767603915000000000,0,1767603976000000000,'{"option":1,"at":"2026-01-05T09:06:16Z"}','');
INSERT INTO questions VALUES('qd25f68b4a1d82363',6,'me','github.example/acme/shop#6','{"id":"qd25f68b4a1d82363","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":6},"source":"buddhi","title":"Not ready: it has the label do not merge","detail":"Whoever added the label can remove it.","url":"https://github.example/acme/shop/pull/6","options":[{"label":"Keep watching","effect":"wait"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"The loop goes on by itself once this is cleared.","stakes":0.7,"confidence":0.1,"free_text":false}','__global__/github.example%2Facme%2Fshop/6','asked',0.58999999999999996891,'confidence 0.80 >= bar 0.59 (linear until there is a past day to pace by)',1767604036000000000,1767604036000000000,1,0,'{}','');
INSERT INTO questions VALUES('q13ac09fb0ff753d9',7,'me','github.example/acme/shop#7','{"id":"q13ac09fb0ff753d9","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":7},"source":"buddhi","title":"Not ready: 1 thread by maintainer still open","detail":"They, or anyone with write access, can resolve it.","url":"https://github.example/acme/shop/pull/7","options":[{"label":"Keep watching","effect":"wait"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"The loop goes on by itself once this is cleared.","stakes":0.7,"confidence":0.1,"free_text":false}','__global__/github.example%2Facme%2Fshop/7','answered',0.6079999999999999849,'confidence 0.80 >= bar 0.61 (linear until there is a past day to pace by)',1767604098000000000,1767604098000000000,0,1767604159000000000,'{"option":1,"at":"2026-01-05T09:09:19Z"}','');
INSERT INTO questions VALUES('q55492bca2f5679f0',8,'me','github.example/acme/shop#8','{"id":"q55492bca2f5679f0","kind":"blocked","pr":{"host":"github.example","owner":"acme","name":"shop","number":8},"source":"buddhi","title":"Buddhi could not push 7866352 to change-8","detail":"the push was refused (remote: This branch is locked. error: failed to push some refs to ''file:///srv/shop.git'' To file:///srv/shop.git ! 78663527295b01a4b1c99dd8fb3d889c54cf8915:refs/heads/change-8 [remote rejected] (pre-receive hook declined) Done): check the branch''s rules, and that the token may write to it","url":"https://github.example/acme/shop/pull/8","options":[{"label":"Try again","effect":"retry"},{"label":"Stop; I will take it from here","effect":"stop"}],"starred":0,"why":"Nothing was lost; once the cause is mended the loop goes on from here.","stakes":0.7,"confidence":0.1,"free_text":false}','__global__/github.example%2Facme%2Fshop/8','asked',0.62600000000000000088,'confidence 0.80 >= bar 0.63 (linear until there is a past day to pace by)',1767604219000000000,1767604219000000000,1,0,'{}','');
CREATE TABLE rulings (
    number BIGINT PRIMARY KEY,
    repo   TEXT NOT NULL,
    body   TEXT NOT NULL,
    at     BIGINT NOT NULL
);
INSERT INTO rulings VALUES(1,'github.example/acme/shop','{"question":{"id":"qd22d60f8f7ea43d9","kind":"finding","pr":{"host":"github.example","owner":"acme","name":"shop","number":1},"source":"copilot","title":"How long are carts kept?","detail":"The script says so.\n\ncopilot: Is that long enough?","path":"keep.txt","line":1,"code":"   1  30 days\n","url":"https://github.example/acme/shop/pull/1#discussion_r4294967361","options":[{"label":"Keep them for 90 days","effect":"fix","text":"Keep them for 90 days."},{"label":"Leave it","effect":"skip"}],"starred":0,"why":"it is safer","stakes":0.5,"confidence":0.1,"free_text":true,"remember":true},"answer":{"option":2,"at":"2026-01-05T09:01:04Z"}}',1767603664000000000);
CREATE TABLE deliveries (
    question  TEXT NOT NULL,
    channel   TEXT NOT NULL,
    tries     BIGINT NOT NULL,
    next_at   BIGINT NOT NULL,
    delivered BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (question, channel)
);
CREATE TABLE holds (
    person     TEXT NOT NULL,
    name       TEXT NOT NULL,
    holder     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (person, name)
);
CREATE TABLE rate_limits (
    name         TEXT PRIMARY KEY,
    tat          BIGINT NOT NULL DEFAULT 0,
    paused_until BIGINT NOT NULL DEFAULT 0
);
INSERT INTO rate_limits VALUES('github.example/user/697a9b0bc5cc88ef/content-hour',1767604307000000000,0);
INSERT INTO rate_limits VALUES('github.example/user/697a9b0bc5cc88ef/content-minute',1767604284500000000,0);
INSERT INTO rate_limits VALUES('github.example/user/697a9b0bc5cc88ef/writes',1767604283000000000,0);
CREATE TABLE credentials (
    hash       TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    login      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE TABLE budget_spent (
    person TEXT NOT NULL,
    day    BIGINT NOT NULL,
    scope  TEXT NOT NULL,
    spent  BIGINT NOT NULL,
    PRIMARY KEY (person, day, scope)
);
INSERT INTO budget_spent VALUES('me',20458,'__global__',8);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop',8);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/1',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/2',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/3',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/4',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/5',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/6',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/7',1);
INSERT INTO budget_spent VALUES('me',20458,'__global__/github.example%2Facme%2Fshop/8',1);
CREATE TABLE budget_history (
    person TEXT NOT NULL,
    pool   TEXT NOT NULL,
    day    BIGINT NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (person, pool, day)
);
INSERT INTO budget_history VALUES('me','__global__',20458,X'0100004fea00000008021cb332021eb332021fcccc0220cccc0221cccc0223cccc0224cccc0226cccc');
CREATE TABLE budget_asks (
    person TEXT NOT NULL,
    ask    TEXT NOT NULL,
    state  BIGINT NOT NULL,
    PRIMARY KEY (person, ask)
);
INSERT INTO budget_asks VALUES('me','qd22d60f8f7ea43d9',2);
INSERT INTO budget_asks VALUES('me','q5f9791ca5fdeb9a8',2);
INSERT INTO budget_asks VALUES('me','qff091fd9d18de698',2);
INSERT INTO budget_asks VALUES('me','q32562c5032ed54fb',2);
INSERT INTO budget_asks VALUES('me','q89e7b5d804f9fac4',2);
INSERT INTO budget_asks VALUES('me','qd25f68b4a1d82363',2);
INSERT INTO budget_asks VALUES('me','q13ac09fb0ff753d9',2);
INSERT INTO budget_asks VALUES('me','q55492bca2f5679f0',2);
CREATE TABLE budget_exclusions (
    person TEXT NOT NULL,
    source TEXT NOT NULL,
    tier   BIGINT NOT NULL,
    PRIMARY KEY (person, source)
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('buddhi_format',3);
CREATE INDEX pull_requests_unfinished ON pull_requests (pr) WHERE NOT finished;
CREATE INDEX questions_of_pr ON questions (pr);
CREATE INDEX questions_open ON questions (person) WHERE open;
CREATE INDEX rulings_of_repo ON rulings (repo);
COMMIT;
PRAGMA user_version=0;
