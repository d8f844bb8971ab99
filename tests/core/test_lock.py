from tabstudy.core.lock import Lock, differences


def stage(reads, writes, **params):
    return {
        "deps": [{"path": path, "md5": md5} for path, md5 in reads.items()],
        "outs": [{"path": path, "md5": md5} for path, md5 in writes.items()],
        "params": {"params.yaml": params},
    }


def chain(first_output):
    stages = {
        "first": stage({"raw": "r"}, {"a": first_output}, seed=1),
        "second": stage({"a": "1"}, {"b": "2"}, seed=0, second={"k": 2}),
        "third": stage({"b": "2"}, {"c": "3"}),
        "aside": stage({"raw": "r"}, {"d": "4"}, aside={"k": 3}),
    }
    return Lock({"stages": stages})


def test_a_stage_is_stale_when_any_stage_before_it_is():
    names = ["first", "second", "third", "aside", "never_run"]
    assert list(map(chain("1").is_current, names)) == [True, True, True, True, False]
    assert list(map(chain("new").is_current, names)) == [True, False, False, True, False]


def test_only_the_params_behind_a_stage_count_as_its_own():
    written = {"seed": 1, "second": {"k": 5}, "aside": {"k": 5}, "unused": 1}
    assert chain("1").edited(written, "third") == ["second.k"]
    assert chain("1").edited(written) == ["aside.k", "second.k"]


def test_the_order_of_keys_is_no_difference():
    first, second = {"s": [{"a": 1, "b": 2}], "k": 1}, {"s": [{"b": 2, "a": 1}]}
    assert differences(first, second) == {"k": ("1", "(absent)")}
