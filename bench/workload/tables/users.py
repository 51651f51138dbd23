"""Users with Chinese and Latin text: the workload's 13 classes, and shapes that stress a plan."""

import random
from collections.abc import Iterator

from query import Draw, Query, Record, Table, Tree
from tables.drawing import DAY, SPAN, START, SYLLABLES, days, iso, skewed, word

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡"
    "余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯阿"
)
GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉琳浩宇轩梓涵欣怡"
    "子晨诗雨思佳俊博文天昊嘉豪雪梅婷慧莹倩雯璐瑶颖丹阳斌波宁龙飞凯健峰建国志永春海山云"
    "小晓一心月星安乐家东南成荣新生德光兰凤洁琴珍莉晶妍茜秋珊莎锦黛青菲寒馨航泽瑞睿然"
)
FIRST = """James Mary Robert Linda Michael Sarah David Emma Daniel Olivia José María André Zoë
Chloé Jürgen Søren Łukasz Ana Luis Ahmed Fatima Omar Aisha Ivan Olga Yuki Hana Priya Arjun Noah
Liam Mia Sofia Lucas Elena Marco Giulia Pierre Camille Hans Greta Erik Ingrid Kofi Amara Diego
Lucía Mateo Nina""".split()
LAST = """Smith Johnson Brown Garcia Miller Davis Martínez López Wilson Anderson Taylor Thomas
Moore Martin Müller Schmidt Weiß Fischer Rossi Russo Dubois Lefèvre Novak Kowalski Petrov
Ivanova Tanaka Sato Kim Park Nguyen Tran Patel Singh Khan Hassan O'Brien O'Neil Jensen Larsen
Silva Santos Costa Mensah Okafor Cohen Levy Berg Lindqvist Virtanen""".split()
CITIES = """上海 北京 深圳 广州 成都 杭州 武汉 重庆 南京 西安 苏州 天津 长沙 郑州 东莞 青岛 合肥 佛山 宁波
昆明 沈阳 济南 无锡 厦门 福州 温州 大连 哈尔滨 长春 石家庄 南宁 贵阳 南昌 太原 兰州 海口 乌鲁木齐 呼和浩特 银川 西宁
拉萨 Singapore London Berlin Paris Tokyo Seoul Sydney Toronto Zürich
Kraków Lagos Mumbai Austin""".split()
DOMAINS = """qq.example 163.example mail.example post.example corp.example edu.example
shop.example dev.example cloud.example home.example""".split()
LEVELS = """Senior Junior Lead Staff Principal Freelance 高级 资深 初级 首席
实习""".split()
ROLES = """engineer designer analyst teacher nurse photographer
accountant architect editor chef researcher 工程师 设计师 产品经理 教师 医生 摄影师 会计
律师 运营 销售""".split()
HOBBIES = """hiking cycling chess coffee jazz gardening climbing
sailing pottery baking running astronomy origami tennis cinema 旅行 摄影
读书 跑步 钓鱼 书法 围棋 露营 烘焙 游泳 音乐 滑雪""".split()
TAGS = """new vip mobile newsletter verified beta seller student partner reviewer trial
enterprise dormant referred moderator creator""".split()

NEWEST = "-created_at"


def generate(count: int) -> Iterator[Record]:
    r = random.Random(1)
    for number in range(1, count + 1):
        if r.random() < 0.75:
            name = skewed(r, SURNAMES)[0] + "".join(skewed(r, GIVEN, r.choice((1, 2, 2))))
        else:
            name = f"{r.choice(FIRST)} {r.choice(LAST)}"
        record: Record = {
            "id": number,
            "name": name,
            "gender": r.choice("男女"),
            "city": skewed(r, CITIES)[0],
            "email": (f"{word(r, 2)}.{word(r, r.randint(1, 2))}{r.randrange(10_000)}"
                      f"@{skewed(r, DOMAINS)[0]}"),
            "bio": (f"{r.choice(LEVELS)} {r.choice(ROLES)} at {word(r, 3).title()}, "
                    f"{r.choice(HOBBIES)}"),
            "score": round(r.lognormvariate(4, 1.2), 2),
            "created_at": iso(START + r.randrange(SPAN) // 60 * 60),  # Whole minutes often tie.
            "tags": sorted(set(skewed(r, TAGS, r.randrange(4)))),
            "active": r.random() < 0.8,
        }
        if r.random() < 0.95:
            record["age"] = min(90, 16 + int(r.gammavariate(3, 6)))
        yield record


def city(r: random.Random) -> Tree:
    return ["=", "city", r.choice(CITIES[:20])]


def gender(r: random.Random) -> Tree:
    return ["=", "gender", r.choice("男女")]


def tag(r: random.Random) -> Tree:
    return ["=", "tags", r.choice(TAGS)]


def ages(r: random.Random) -> Tree:
    low = r.randint(18, 45)
    return ["BETWEEN", "age", low, low + r.randint(3, 15)]


def workload(r: random.Random, table: Table) -> dict[str, Draw]:
    pick, rows = r.choice, table.rows
    return {
        "first_page": lambda: Query(None, pick((NEWEST, "-score")), 20 * r.randrange(10)),
        "deep_page": lambda: Query(None, NEWEST, r.randrange(rows // 2, rows)),
        "equality": lambda: Query(["AND", city(r), gender(r), ages(r)], NEWEST),
        "prefix": lambda: Query(["AND", ["STARTS WITH", "name", pick(SURNAMES)], city(r)], NEWEST),
        "contains_cjk": lambda: Query(
            ["AND", ["CONTAINS", "name", pick(GIVEN)], gender(r), ages(r)], "-score"),
        "contains_rare": lambda: Query(["CONTAINS", "email", f"{word(r, 2)}.{word(r, 1)}"], NEWEST),
        "contains_common": lambda: Query(
            ["AND", ["CONTAINS", "bio", pick(HOBBIES)], ages(r)], "-score"),
        "suffix": lambda: Query(
            ["ENDS WITH", "email", f"{r.randrange(100):02}@{pick(DOMAINS)}"], NEWEST),
        "glob": lambda: Query(
            ["GLOB", "email", f"{word(r, 1)}*.*{r.randrange(10)}?{r.randrange(10)}@*"], NEWEST),
        "time_range": lambda: Query(
            ["AND", days(r, "created_at", r.randint(7, 180)), tag(r)], NEWEST),
        "or_not": lambda: Query(
            ["AND", ["OR", city(r), city(r), tag(r)], ["NOT", ages(r)]], "-score"),
        "filtered_deep": lambda: Query(
            ["AND", gender(r), ["=", "active", True]], "-score",
            r.randrange(rows // 10, rows // 3)),
        "two_key_sort": lambda: Query(
            ["AND", city(r), days(r, "created_at", r.randint(300, 900))], "age,-score",
            20 * r.randrange(50)),
    }


def text_shapes(r: random.Random, table: Table) -> dict[str, Draw]:
    pick = r.choice

    def classes_only() -> str:
        letter, digit = pick("abcdefghijklmnopqrst"), r.randrange(8)
        return f"*[{letter}-{chr(ord(letter) + 5)}][{digit}-{digit + 2}]?[0-4]*"

    def in_any_field(needle: str) -> Tree:
        return ["OR", *(["CONTAINS", name, needle] for name in ("name", "email", "bio"))]

    return {
        "one_letter": lambda: Query(["CONTAINS", "email", pick(word(r, 1))], NEWEST),
        "two_letters": lambda: Query(["CONTAINS", "email", pick(SYLLABLES)[:2]], NEWEST),
        "long_needle": lambda: Query(["CONTAINS", "bio", pick(table.sample)["bio"][1:-1]], NEWEST),
        "needle_in_all": lambda: Query(
            ["CONTAINS", "email", ".example"[r.randrange(3):r.randint(6, 8)]], NEWEST),
        "needle_in_none": lambda: Query(["CONTAINS", "email", word(r, 2) + "zq"], NEWEST),
        "common_suffix": lambda: Query(["ENDS WITH", "email", "@" + pick(DOMAINS)], NEWEST),
        "glob_of_classes": lambda: Query(["GLOB", "email", classes_only()], NEWEST),
        "not_contains": lambda: Query(["NOT", ["CONTAINS", "bio", pick(HOBBIES)]], "-score"),
        "any_field": lambda: Query(in_any_field(pick((word(r, 2), pick(LAST)[:3]))), NEWEST),
    }


def paging_shapes(r: random.Random, table: Table) -> dict[str, Draw]:
    rows = table.rows

    def cursor_page() -> Query:
        record = r.choice(table.sample)
        return Query(["=", "city", record["city"]], NEWEST, after=record)

    def old_users() -> Tree:
        return ["BETWEEN", "created_at", iso(START), iso(START + r.randint(5, 60) * DAY)]

    return {
        "in_5000": lambda: Query(["IN", "id", *r.sample(range(rows), min(rows, 5000))], "-score"),
        "text_sort": lambda: Query(["AND", gender(r), ages(r)], "name", 20 * r.randrange(50)),
        "three_key_sort": lambda: Query(ages(r), "city,-age,name", 20 * r.randrange(50)),
        "far_end": lambda: Query(["OR", old_users(), ["=", "id", 0]], NEWEST),
        "sparse_deep": lambda: Query(
            ["AND", city(r), gender(r)], "-score", r.randrange(rows // 400, rows // 200)),
        "cursor_page": cursor_page,
        "many_facet_values": lambda: Query(ages(r), NEWEST, facets=("score",)),
        "limit_1000": lambda: Query(["AND", city(r), ages(r)], NEWEST, limit=1000),
    }


def classes(r: random.Random, table: Table) -> dict[str, Draw]:
    return workload(r, table) | text_shapes(r, table) | paging_shapes(r, table)


USERS = Table(
    "users",
    {"id": "int", "name": "text", "gender": "keyword", "city": "keyword", "email": "text",
     "bio": "text", "age": "int", "score": "float", "created_at": "timestamp",
     "tags": "keyword[]", "active": "bool"},
    generate, classes,
    ["(created_at, id)", "(score, id)", "(age)", "(city, gender, age)", "(city, created_at)",
     "(gender, active, score, id)", "(name text_pattern_ops)", "USING gin (tags)",
     *(f"USING gin ({name} gin_trgm_ops)" for name in ("name", "email", "bio"))],
    optional_fields=("age",),
    untimed_indexes=["(id)", "(name, id)", "(city, age DESC NULLS LAST, name, id)",
                     "(city, gender, score, id)"])

WORKLOAD = list(workload(random.Random(), USERS))
