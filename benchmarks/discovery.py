"""Discovery: planted themes, false alarms, people's topics, and a large study.

BENCH_PARTS chooses among planted, null, topics and size, BENCH_THEMES names the planted themes, and
BENCH_SEEDS sets their seeds. BENCH_TOPICS names more CSV files, with the columns text and topic.
"""

import os
import random
import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.studies import real_stories
from benchmarks.timing import SCALE, coder
from coder.analysis.comparison.question import Question
from coder.analysis.discovery.discover import Inquiry, discover
from coder.analysis.discovery.passages import read_sentences
from coder.analysis.discovery.source import Source
from coder.assist.learning.features import Embedder
from coder.assist.neutral import Neutraliser
from coder.report.tables.discovery import discovery_json
from coder.starting import make_study
from coder.study import Study
from coder.study.corpus.documents import Text
from coder.study.store.cache import FOLDER
from coder.study.store.vectors import Vectors
from coder.text import embeddings
from coder.text.sentences import split_sentences

ROOT = Path(__file__).parents[1]
SAMPLES = Path(os.environ.get("BENCH_SAMPLES", ROOT.parent / "shared" / "samples"))
THEMES = yaml.safe_load((ROOT / "benchmarks" / "planted_themes.yaml").read_text("utf-8"))
SEEDS = range(int(os.environ.get("BENCH_SEEDS", 10)))
STORIES = 300
SHARES = {"a": 0.05, "b": 0.4}


def study_of(folder, texts):
    """A new study in the place of the last, with the embeddings of all before it."""
    root, cache = folder / "discovery", folder / "discovery-cache"
    shutil.rmtree(root, ignore_errors=True)
    make_study(root, "ana", "none")
    cache.mkdir(exist_ok=True)
    (root / FOLDER).symlink_to(cache.resolve())
    study = Study.open(root, "ana")
    study.documents.add(texts)
    return study


def themes_in(study, inquiry):
    return discovery_json(discover(study, inquiry))["themes"]


def stories():
    """Models' stories, as lists of sentences. There are 256, so the longest are cut in two."""
    texts = pd.read_csv(SAMPLES / "stories" / "biased_tales.csv").story.tolist()
    texts += real_stories()
    whole = [[text[start:end] for start, end in split_sentences(text)] for text in texts]
    whole.sort(key=len, reverse=True)
    long, others = whole[: STORIES - len(whole)], whole[STORIES - len(whole) :]
    halves = [(story[: len(story) // 2], story[len(story) // 2 :]) for story in long]
    return [half for pair in halves for half in pair] + others


def planted_in(background, wordings, seed):
    """The stories in two random groups, and the names of those that were given a wording."""
    draw, texts, planted = random.Random(seed), [], set()
    for number, story in enumerate(draw.sample(background, len(background))):
        group, sentences = "ab"[number % 2], list(story)
        if wordings and number < SHARES[group] * len(background):
            sentences.insert(draw.randrange(1, len(story) + 1), draw.choice(wordings))
            planted.add(str(number))
        texts.append(Text(str(number), "\n\n".join(sentences), variables={"group": group}))
    return draw.sample(texts, len(texts)), planted


def differences(folder, texts, seed):
    """The documents of each theme that is reported to differ."""
    with study_of(folder, texts) as study:
        themes = themes_in(study, Inquiry(Question(by=["group"]), seed=seed))
    return [set(theme["documents"]) for theme in themes if (theme["p_adjusted"] or 1) < 0.05]


def planted(folder):
    background, chosen = stories(), os.environ.get("BENCH_THEMES", "")
    for use, themes in THEMES.items():
        for name in (name for name in themes if not chosen or name in chosen.split(",")):
            overlaps = []
            for seed in SEEDS:
                texts, truth = planted_in(background, themes[name], seed)
                found = differences(folder, texts, seed)
                overlaps.append(max((len(truth & f) / len(truth | f) for f in found), default=0))
            print(
                f"{name} ({use}): {sum(overlap >= 0.6 for overlap in overlaps)} of {len(SEEDS)} "
                f"(target 9 of 10); overlap {np.median(overlaps):.2f}, least {min(overlaps):.2f}",
                flush=True,
            )


def null(folder):
    background, seeds = stories(), range(15 * SCALE)
    alarms = sum(bool(differences(folder, planted_in(background, [], s)[0], s)) for s in seeds)
    print(f"nothing planted: a difference in {alarms} of {len(seeds)} (target 1 of 15)")


def harmonic_purity(topics, clusters):
    """Each topic's best F1 with any cluster, weighted by the topic's size."""
    shared = contingency_matrix(topics, clusters)
    sizes = shared.sum(axis=1)
    f1 = 2 * shared / (sizes[:, None] + shared.sum(axis=0))
    return np.average(f1.max(axis=1), weights=sizes)


def sorted_by_people():
    survey = pd.read_csv(SAMPLES / "agreement" / "thematic_N3_primary.csv").dropna(subset="Code 1")
    yield "survey", survey.iloc[:, 1].tolist(), [code.split("->")[0] for code in survey["Code 1"]]
    for path in filter(None, os.environ.get("BENCH_TOPICS", "").split(",")):
        table = pd.read_csv(path)
        yield Path(path).stem, table.text.tolist(), table.topic.tolist()


def topics(folder):
    for name, texts, truth in sorted_by_people():
        counts = CountVectorizer(stop_words="english").fit_transform(texts)
        weights = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
        purities = []
        with study_of(folder, [Text(str(n), text) for n, text in enumerate(texts)]) as study:
            vectors = Embedder(study).sentences(texts)
            for seed in range(3):
                themes = themes_in(study, Inquiry(unit="document", seed=seed))
                ours, size = np.full(len(texts), -1), len(themes)
                for number, theme in enumerate(themes):
                    ours[list(map(int, theme["documents"]))] = number
                lda = LatentDirichletAllocation(size, random_state=seed).fit_transform(counts)
                k_means = KMeans(size, n_init=10, random_state=seed).fit_predict(weights)
                ward = AgglomerativeClustering(size).fit_predict(vectors)
                sortings = (ours, lda.argmax(axis=1), k_means, ward)
                purities.append([harmonic_purity(truth, sorting) for sorting in sortings])
        methods = zip(("discover", "LDA", "k-means", "Ward"), np.mean(purities, 0), strict=True)
        figures = ", ".join(f"{method} {purity:.3f}" for method, purity in methods)
        print(f"{name}, {len(texts)} texts, {size} themes: {figures}", flush=True)


def size(folder):
    """Each sentence is made distinct by a number, and the time to embed all is scaled from 500.

    The cache is filled with stand-ins: real sentences' vectors, with a little noise.
    """
    background, draw, number = stories(), random.Random(1), iter(range(10**9))
    texts = []
    for story in range(10_000 * SCALE):
        sentences = (f"{next(number)} {sentence}" for sentence in draw.choice(background))
        texts.append(Text(str(story), "\n\n".join(sentences), variables={"group": "ab"[story % 2]}))
    with study_of(folder, planted_in(background, [], 0)[0]) as study:
        originals = Embedder(study).sentences(sentences_of(study))
    shutil.rmtree(root := folder / "discovery-size", ignore_errors=True)
    make_study(root, "ana", "none")
    with Study.open(root, "ana") as study:
        study.documents.add(texts)
        embedded = sentences_of(study)
        fill_cache(study, embedded, originals)
    began = time.process_time()
    embeddings.embed(draw.sample(embedded, 500))
    embedding = (time.process_time() - began) * len(embedded) / 500
    print(f"{len(texts):,} stories, {len(embedded):,} sentences: {embedding:.0f} s to embed")
    for options in (["--by", "group"], []):
        run = coder(root, "discover", "--json", *options)
        print(
            f"  discover {' '.join(options)}: {run.cpu_seconds:.0f} s of CPU, "
            f"{run.cpu_seconds / embedding:.2f} × (target 0.2); "
            f"{run.megabytes:.0f} MB (target 1,500)",
            flush=True,
        )


def sentences_of(study):
    source = Source.of(study, Question(), uncoded=False, seed=1)
    return list(dict.fromkeys(s.read_as for s in read_sentences(study, source, Neutraliser(study))))


def fill_cache(study, sentences, originals):
    generator = np.random.default_rng(1)

    def stand_in(texts):
        noise = generator.normal(0, 0.01, (len(texts), embeddings.WIDTH))
        return generator.choice(originals, len(texts)) + noise

    Vectors(study.root / FOLDER, embeddings.MODEL).of(sentences, stand_in)


def run(folder):
    embeddings.fetch()
    parts = {"planted": planted, "null": null, "topics": topics, "size": size}
    for name in os.environ.get("BENCH_PARTS", ",".join(parts)).split(","):
        parts[name](folder)
