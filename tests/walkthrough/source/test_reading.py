import pytest

from appwalker.records.config import WalkConfig
from appwalker.walkthrough.source import breaches, read_source, valid_answers
from tests.walkthrough.source.pages import app, control, form_named, joined, of_schema, rules_of, write


def handler(body, more=""):
    return f"""export function Page(props) {{
        const [a] = useState(""), [b] = useState("");
        const send = async () => {{ {body} }};
        return <form onSubmit={{send}}>
            <input name="a" value={{a}} /><input name="b" value={{b}} />{more}
        </form>;
    }}"""


def read(folder, text, name="Page.jsx"):
    return read_source(write(folder, {name: text}))


@pytest.mark.parametrize(
    ("folder", "form", "field", "rules"),
    [
        ("next", "JoinForm", "email", 'an email address; email.endsWith("@harbour.test")'),
        ("next", "JoinForm", "again", "the same as password"),
        ("next", "JoinForm", "seats", "a number; a whole number; more than 4; a multiple of 7"),
        ("next", "JoinForm", "plan", "one of free, team"),
        ("next", "Login", "password", "at least 1 character"),
        ("react", "Booking", "nights", "at least 2; at most 9"),
        ("react", "Booking", "to", "Date(to) > Date(from)"),
        ("react", "Handmade", "user", "matches /^[a-z_]+$/; required"),
        ("react", "Invoice", "pin", r"required; matches /^\d{5}$/; none of 12345"),
        ("react", "Invoice", "iban", "not understood: iban()"),
        ("react", "Newsletter", "reader", "required; at most 15 characters"),
        ("nuxt", "invite", "code", r"required; matches /^\d{4}$/u; not understood: luhn"),
        ("nuxt", "index", "title", 'required; at most 10 characters; !title.includes("!")'),
        ("kit", "+page", "topic", "required; at most 30 characters"),
        ("plain", "contact", "user.name", "required; at most 40 characters"),
    ],
)
def test_rules_are_read_in_each_dialect(folder, form, field, rules):
    assert rules_of(form_named(app(folder), form))[field] == rules


def test_the_url_leads_to_the_entry_file():
    assert app("next", "/join").entry == "app/(auth)/join/page.tsx"
    assert app("nuxt", "/teams/3/invite").entry == "pages/teams/[id]/invite.vue"
    assert app("kit", "/pay").entry == "src/routes/pay/+page.svelte"


def test_a_class_component_is_read(tmp_path):
    text = """export default class Page extends Component {
        send() { if (this.state.a.length < 3) this.setState({ error: "Short" }); }
        render() {
            return <form onSubmit={this.send.bind(this)}><input name="a" value={this.state.a} /></form>;
        }
    }"""

    assert rules_of(read(tmp_path, text).forms[0]) == {"a": "at least 3 characters"}


@pytest.mark.parametrize(
    ("text", "tested"),
    [
        (handler('if (!a || !b) setError("Both")'), ["a", "b"]),
        (handler('for (const v of [a, b]) { if (v) continue; setError("Both"); }'), ["a", "b"]),
        (handler("", '<button type="button" onClick={() => !b && setError("First")}>Next</button>'), ["b"]),
        (handler("", '<button type="button" onClick={() => !b && setError("First")}>Forgot</button>'), []),
        (handler('if (a.length < 12) setWarning("You should use more")'), []),
        (handler('if (a) setNoError(true); if (b) setErrorDisplay("none")'), []),
        (handler('if (a === null) setError("None")'), []),
        (handler('const r = await api(a); if (r.status === 400) { if (a) setError("Taken"); }'), []),
        (handler('let ok = false; LIST.forEach((x) => { ok = x === a; }); if (!ok && b) setError("No")'), []),
        (handler('const known = []; load(known); if (!known.includes(a)) setError("No")'), []),
        (handler("", '<TextField name="a" required />'), []),
        (handler("", '{props.x ? <input {...register("a", {minLength: 9})} />'
                     ' : <input {...register("a", {maxLength: 4})} />}'), []),
        (handler("", '{useForm({ resolver: check })}<input {...register("a", { minLength: 9 })} />'), []),
    ],
)  # fmt: skip
def test_only_rules_that_surely_hold_are_broken(tmp_path, text, tested):
    form = joined(read(tmp_path, text), "a", "b")

    assert form.source
    assert [b.field for b in breaches(form, valid_answers(form, WalkConfig())) if b.answers] == tested


@pytest.mark.parametrize(
    ("chain", "rules"),
    [
        ("string().min(3).min(2)", "at least 2 characters"),
        ('string().required().default("x")', ""),
        ('string().oneOf(["x"]).oneOf(["y"])', "one of x, y"),
        (
            'string().required().when("b", { is: true, then: (s) => s.optional() })',
            "required, when b != true",
        ),
        ("number().transform((v) => (isNaN(v) ? null : v))", ""),
    ],
)
def test_a_later_call_in_yup_loosens_an_earlier_one(tmp_path, chain, rules):
    text = f"export const schema = yup.object({{ a: yup.{chain}, b: yup.boolean().isTrue() }});"
    analysis = read(tmp_path, text)

    assert rules_of(analysis.forms[0])["a"] == rules


def test_a_length_is_broken_by_a_short_text_rather_than_by_none(tmp_path):
    form = joined(of_schema(tmp_path, "a: z.string().min(8)"), control("a"))

    assert 0 < len(breaches(form, valid_answers(form, WalkConfig()))[0].answers["a"]) < 8


def test_a_password_in_the_source_is_not_repeated(tmp_path):
    text = handler('if (b !== "hush-7741") setError("Wrong")').replace('name="b"', 'name="b" type="password"')
    analysis = read(tmp_path, text)

    assert rules_of(analysis.forms[0])["b"] == "not understood: a comparison with a fixed password"
    assert "hush" not in analysis.model_dump_json()


def test_what_could_not_be_read_is_said(tmp_path):
    files = {
        "Wrapped.jsx": 'export default connect(map)(() => <form><input name="a" /></form>);',
        "Old.vue": '<template><form><input name="b" v-validate="rules"></form></template>',
    }

    assert sorted(read_source(write(tmp_path, files)).notes) == [
        "Old.vue: rules written for v-validate are not read",
        "Wrapped.jsx seems to hold a form, but no field of it could be read",
    ]
