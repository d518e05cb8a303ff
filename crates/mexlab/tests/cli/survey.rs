//! Surveys: totals, checks, records, folders and maps.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{assert_answer, assert_refused, json, run, run_in};

fn answer_in(folder: &Path, arguments: &str) -> (i32, Value) {
    let run = run_in(folder, &format!("{arguments} --json"), "");
    (run.status, serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{arguments}: {}", run.err)))
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn totals_match_the_known_ones() {
    let totals = json!({"rulesets": 161_700, "preperiod_sum": 23_276_883, "period_sum": 17_931_165, "period_max": 4495, "undecided": 0});
    assert_answer("survey a,b,c --max 100", totals);
    assert_answer("survey a,b,m-b,m-a,m --max 32 --outcomes", json!({"period_max": 8530}));
    assert_answer(
        "survey 'sink(a,b,a+b)' --max 100",
        json!({"rulesets": 2450, "preperiod_sum": 0, "period_max": 4495}),
    );
    let classes = json!({"strong-left": 211, "weak-left": 39, "strong-right": 22, "weak-right": 1, "fair": 2, "impartial": 1});
    assert_answer("survey 2,3:c,d --max 24", json!({"classes": classes}));
    assert_answer(
        "survey a,b:c,d --max 10 --where 'class == strong-left or class == \"fair\"'",
        json!({"rulesets": 855}),
    );
    assert_answer(
        "survey 2,14,16 --start all --where 'period == 870 and start == 65471'",
        json!({"rulesets": 1}),
    );
    assert_answer("survey a,b,c --max 2", json!({"rulesets": 0, "period_max": null}));
}

#[test]
fn records_match_the_oeis() {
    let records = |more| column(&json(&format!("survey subsets --max 16 {more}"))["records"], "period");
    assert_eq!(records("--outcomes"), json!([2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61, 76, 94, 168, 168]));
    assert_eq!(records(""), json!([2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87, 114, 144, 189, 336]));
    let doubled = json("survey a,b,c,d --max 14 --by period/outcome_period --top 1");
    assert_eq!(column(&doubled["top"], "ruleset"), json!(["4,6,11,14"]));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let with =
        |threads| json(&format!("survey a,b,c,d --max 30 --top 20 --where 'a+b != c' --threads {threads}"));
    assert_eq!(with(1), with(5));
}

#[test]
fn conjectures_are_checked_by_name_or_formula() {
    assert_answer("survey a,b,c --max 60 --check ward", json!({"counterexamples": 0}));
    assert_answer("survey a,b,a+b --max 40 --check duality", json!({"counterexamples": 0}));
    let (status, ho) = answer_in(Path::new("."), "survey a,b,c --max 60 --where bipartite --check ho");
    assert_eq!((status, &ho["rulesets"], &ho["counterexamples"]), (1, &json!(571), &json!(32)));
    assert_eq!(ho["smallest"][0]["ruleset"], "3,11,15");
    let (status, false_one) = answer_in(Path::new("."), "survey a,b --max 10 --check 'period == a+b'");
    assert_eq!((status, column(&false_one["smallest"], "b")), (1, json!([3, 5, 6, 7, 9, 9, 10])));
}

#[test]
fn an_undecided_ruleset_is_listed_and_never_filtered_away() {
    let long =
        json("survey a,b,c --max 12 --where 'period + preperiod > 50'")["top"].as_array().unwrap().len();
    let (status, cut) =
        answer_in(Path::new("."), "survey a,b,c --max 12 --max-steps 50 --where 'period < 0'");
    assert_eq!((status, &cut["status"], &cut["rulesets"]), (3, &json!("unknown"), &cut["undecided"]));
    assert!(long > 0 && cut["undecided_rulesets"].as_array().unwrap().len() >= long);
}

#[test]
fn any_game_of_the_catalogue_can_be_surveyed() {
    let answer = json("survey 'cumulative(a,b)' --max 9 --check 'period == 2*b' --by convergence --top 1");
    assert_eq!(
        (&answer["rulesets"], &answer["top"][0]["ruleset"], &answer["top"][0]["convergence"]),
        (&json!(36), &json!("cumulative(8,9)"), &json!(128))
    );
    assert_answer("survey 'first(k, fox)' --max 5", json!({"period_sum": 2 + 5 + 13 + 34 + 89}));
    assert_answer("survey 'powers(b)' --max 4", json!({"rulesets": 3, "invalid": 1}));
}

#[test]
fn small_surveys_print_csv_and_draw_maps() {
    let csv = run("survey a,2 --max 2 --outcomes --format csv").out;
    assert_eq!(csv, "ruleset,a,largest,size,status,preperiod,period\n\"1,2\",1,2,2,proved,0,3\n");
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        run_in(folder.path(), "survey a,b,c --max 30 --range c=30 --color sums --plot map.svg", "").status,
        0
    );
    assert!(fs::read_to_string(folder.path().join("map.svg")).unwrap().contains("a+b, b+c"));
}

#[test]
fn a_long_record_stays_on_one_line() {
    let out = run("survey 1,c --max 2300 --range c=2293..2300 --by 1000*c").out;
    for largest in 2293..=2300 {
        assert!(out.contains(&format!("{largest}000 at {largest}")), "{out}");
    }
}

#[test]
fn of_equal_periods_the_first_ruleset_is_the_record_in_whatever_order_they_are_solved() {
    for family in ["a,b:c,d --max 12", "a,b,c,d --max 30 --outcomes"] {
        let csv = run(&format!("survey {family} --format csv --column largest --column period")).out;
        let mut records = std::collections::BTreeMap::new();
        for line in csv.lines().skip(1) {
            let [period, largest, ruleset] = line.rsplitn(3, ',').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let [largest, period] = [largest, period].map(|cell| cell.parse::<u64>().unwrap());
            let record = records.entry(largest).or_insert((0, ""));
            if period > record.0 {
                *record = (period, ruleset.trim_matches('"'));
            }
        }
        for more in ["--threads 1", "--threads 1 --out rows", "--threads 3"] {
            let answer = answer_in(tempfile::tempdir().unwrap().path(), &format!("survey {family} {more}")).1;
            let found =
                answer["records"].as_array().unwrap().iter().map(|row| row["ruleset"].as_str().unwrap());
            assert!(found.eq(records.values().map(|record| record.1)), "{family} {more}");
        }
    }
}

#[test]
fn shards_fill_one_folder_and_damage_is_redone() {
    let folder = tempfile::tempdir().unwrap();
    let survey = |more: &str| {
        answer_in(folder.path(), &format!("survey a,b:c,d --max 12 --where 'a < c' --out rows {more}")).1
    };
    let shares: u64 =
        (1..=3).map(|shard| survey(&format!("--shard {shard}/3"))["rulesets"].as_u64().unwrap()).sum();
    let part = |number: u32| folder.path().join(format!("rows/part-{number:06}.parquet"));
    let (whole, stamp) = (survey(""), fs::metadata(part(9)).unwrap().modified().unwrap());
    let mut expected = json("survey a,b:c,d --max 12 --where 'a < c'");
    expected["out"] = json!("rows");
    assert_eq!((&whole, &whole["rulesets"]), (&expected, &json!(shares)));

    let good: Vec<Vec<u8>> = (0..4).map(|number| fs::read(part(number)).unwrap()).collect();
    let mut flipped = good[0].clone();
    flipped[40] ^= 1;
    for (number, bytes) in [(0, &flipped[..]), (1, &good[1][..50]), (2, &good[3])] {
        fs::write(part(number), bytes).unwrap();
    }
    fs::remove_file(part(3)).unwrap();
    assert_eq!(survey(""), whole);
    assert!((0..4).all(|number| fs::read(part(number)).unwrap() == good[number as usize]));
    assert_eq!(fs::metadata(part(9)).unwrap().modified().unwrap(), stamp);
}

#[test]
fn a_folder_of_something_else_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), "survey a,b --max 9 --out rows", "").status, 0);
    let count = || {
        fs::read_dir(folder.path().join("rows")).unwrap().count()
            + fs::read_dir(folder.path()).unwrap().count()
    };
    let before = count();
    for other in [
        "a,b --max 10 --out rows",
        "a,b --max 9 --outcomes --out rows",
        "a,b --max 9 --by outcome_period --out rows",
        "a,b --max 9 --out .",
    ] {
        let refused = run_in(folder.path(), &format!("survey {other}"), "");
        assert!(refused.status == 2 && refused.err.contains("folder") && count() == before, "{other}");
    }
}

#[test]
fn a_folder_of_format_version_1_is_summarised_without_solving() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/survey-1");
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(&sample).unwrap().flatten() {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let part = folder.path().join("part-000000.parquet");
    let stamp = fs::metadata(&part).unwrap().modified().unwrap();
    assert_eq!(
        answer_in(folder.path(), "survey a,b --max 7 --out .").1["period_sum"],
        json("survey a,b --max 7")["period_sum"]
    );
    assert_eq!(fs::metadata(&part).unwrap().modified().unwrap(), stamp);
}

#[test]
fn bad_surveys_are_refused_at_once() {
    for (arguments, says) in [
        ("subsets --max 500", "too large"),
        ("a,b,c,d,e,f --max 1e6", "too large"),
        ("a,b --max 10 --check 'perod == 2'", "did you mean `period`?"),
        ("a,b --max 10 --range c=1..2", "no variable `c`"),
        ("a,b --max 10 --check 'period % (b-a-1)'", "division by zero"),
        ("a,b --max 10 --check ward", "there is no `ward`"),
        ("a,b --max 10 --shard 4/3", "--shard"),
        ("a,b,c --max 10 --plot map.png", "two free variables"),
        ("a,b", "--max"),
        ("squares --max 10", "no variable"),
    ] {
        assert_refused(&format!("survey {arguments}"), says);
    }
}

#[test]
fn scores_are_exact() {
    let top = |by: &str| json(&format!("survey a,b --max 5 --by '{by}' --top 1"))["top"][0]["score"].clone();
    assert_eq!(top("period^30"), json!("42391158275216203514294433201"));
    assert_eq!(top("period/b"), json!("9/5"));
    assert_eq!(top("(period/2)^-2 + (7/2)//1 + (7/2)%1"), json!("9/2"));
    assert_eq!(top("-2^63"), json!("-9223372036854775808"));
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), "survey a,b --max 4 --color period/b --plot map.svg", "").status, 0);
    assert!(fs::read_to_string(folder.path().join("map.svg")).unwrap().contains("7/4"));
}

#[test]
fn a_list_of_rulesets_is_surveyed() {
    let from = |list: &str| run_in(Path::new("."), "survey - --json", list);
    for list in [
        "2,5,7\n1,3,4",
        "[[2, 5, 7],\n [1, 3, 4]]",
        "a,b,c\n2,5,7,\n1,3,4,\n",
        "My games,,\n,,\na,b,c\n2,5,7\n1,3,4\n",
        "ruleset\n\"2,5,7\"\n{1, 3, 4} # last",
    ] {
        assert!(from(list).out.replace(' ', "").contains("\"period_sum\":29"), "{list}");
    }
    for damaged in ["2,5,7\n1,,4", "2,5,7\n1,x,4", "2,5,7\n#N/A,3"] {
        assert!(from(damaged).err.contains("line 2"), "{damaged}");
    }
    assert_answer("survey 'rulesets(2,5,7; kayles; 1,2:1,3)'", json!({"rulesets": 3, "period_max": 22}));
    assert_answer("survey 'rulesets(sink(1,2,3); sink(2,5,7))' --where 'row == 1'", json!({"period_sum": 4}));
}

#[test]
fn nothing_is_proved_of_no_ruleset() {
    assert_refused("survey a,2a+b,b --max 100", "increas");
    assert_refused("survey a,b --range a=9,b=3", "ranges");
    let (status, empty) =
        answer_in(Path::new("."), "survey a,b --max 9 --where 'a > b' --check 'period == 1'");
    assert_eq!((status, &empty["status"]), (3, &json!("unknown")));
}

#[test]
fn csv_keeps_its_order_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let rows =
        |flags: &str| run_in(folder.path(), &format!("survey a,b,c --max 30 --format csv {flags}"), "").out;
    let alone = rows("--threads 1");
    assert_eq!(alone.lines().count(), 1 + 4060);
    for flags in ["--threads 5", "--threads 3 --out rows", "--out rows"] {
        assert_eq!(rows(flags), alone, "{flags}");
    }
}

#[test]
fn an_idle_shard_says_so_and_an_empty_survey_has_a_part() {
    let note = "this shard has nothing to do: the last part goes to shard 2";
    assert_answer("survey a,b --max 8 --shard 3/100", json!({"rulesets": 0, "note": note}));
    assert_answer("survey a,b --max 8 --where 'a > 9'", json!({"rulesets": 0, "status": "unknown"}));
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "survey a,b,c --max 2 --out rows", "");
    assert!(folder.path().join("rows/part-000000.parquet").exists());
}
