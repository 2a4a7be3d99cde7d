# What a replication package holds of each table of a study, and what it leaves out and why.
# A test fails for a table or a column that is not here. Keys (`id`) travel only as the order of
# rows, and `document_id` and the like as `document`: a name or, where rows have none, a number.
# `private` names the rule in privacy.py that a column passes through on its way out.

setting:
  file: settings.csv
  about: Choices that hold for the whole study.
  columns:
    name: The setting, such as the language or instructions for coders.
    value: Its value.

stop_word:
  file: stop_words.csv
  about: Changes to the list of words that word counts leave out.
  columns:
    word: The word.
    is_hidden: Whether it is left out, or else counted although its language's list has it.

design_run:
  file: design_runs.jsonl
  about: Each time that a model began to answer a design.
  columns:
    uuid: &uuid Identifies the row in every copy of the study.
    design: The design's name.
    model: The model, as it was asked for.
    at: &at When, in UTC.
    trials: The trials that the model had been given, in this run and earlier ones.
    replies: The replies that those trials call for.
    source: The design as it was run.
  private: {source: call}

declaration:
  file: declarations.csv
  about: What designs and imports said that their variables mean.
  columns:
    design: The design. Empty where it holds for any document.
    variable: The variable.
    role: A condition, or a cluster, whose values stand for many others.

document:
  file: documents.jsonl
  about: Every document, excluded ones too.
  columns:
    uuid: *uuid
    name: The document's name.
    kind: Its kind, such as story, words, answer, text or picture.
    language: Its ISO 639 code. Empty for the study's language.
    sentences: The start and end of each sentence, or of each item of a list.
    text: The text. Redacted characters are black blocks.

picture:
  file: pictures.csv
  about: The documents that are pictures.
  columns:
    document_id: &document The document's name.
    format: The file's format.
    digest: The file's SHA-256.
    content: Where the file is in this package.

variable:
  file: variables.csv
  about: The documents' variables. A document that has excluded_because is in no figure.
  columns:
    document_id: *document
    name: The variable.
    value: Its value.
  private: {value: exclusion}

aside:
  file: asides.csv
  about: The stretches of a text that are not counted, and those that a person took back in.
  columns:
    document_id: *document
    start: &start The offset of the first character, in Unicode code points from 0.
    end: &end The offset after the last character.
    part: What it is, such as a model's frame or reasoning, or a speaker's label. Only body counts.

speech:
  file: speeches.csv
  about: The turns of transcripts.
  columns:
    document_id: *document
    start: *start
    end: *end
    speaker: Who speaks. One name is one person throughout.
    time: When the turn begins in the recording.

speaker_variable:
  file: speaker_variables.csv
  about: The speakers' variables. The turns of one who has excluded_because are not counted.
  columns:
    speaker: The speaker.
    name: The variable.
    value: Its value.
  private: {value: exclusion}

provenance:
  file: provenance.jsonl
  about: How each generated document came to be.
  columns:
    document_id: *document
    design: The design's name.
    model: The model, as it was asked for.
    trial: Identifies the condition and the repeat.
    turn: Which reply of the conversation it is, from 1.
    at: *at
    request: What was sent.
    response: What the server answered.
  private: {request: call, response: call}

code:
  file: codes.jsonl
  about: The codebook as it stands, retired codes too.
  columns:
    uuid: *uuid
    name: The code's name.
    parent_id: The code that it is under. A coding makes the codes above it present too.
    position: Its order among the codes.
    kind: A tag marks passages, a choice or a scale rates a document, and a group gathers tags.
    levels: The values of a choice or a scale.
    key: Its key in the app.
    colour: Its colour in the app.
    definition: What it means.
    include: When to apply it.
    exclude: When not to.
    examples: Passages that show it.
    cues: Patterns that suggest where it may apply.
    needs: What it can't be judged without, which masking leaves in view.
    retired: Whether it is out of use.
    stamps: Stand for its meaning. A reading was read for it if the reading's covers has them all.
    absorbed: The UUIDs of the codes that were merged into it.
    absorbed_codes: Their names and stamps.
    probe: The probe whose answers it holds people's rulings on, if any.
    weight: Its weight in an audit's score.
    multiplier: What each value of a variable multiplies that weight by.

adoption:
  file: adoptions.jsonl
  about: How each discovered code came from a theme that the software proposed.
  columns:
    uuid: *uuid
    code: The code's UUID.
    stamp: The code's stamp at the time.
    who: Who adopted it.
    at: *at
    query: Which documents were searched.
    unit: Whether sentences or documents were grouped.
    only_uncoded: Whether only uncoded passages were searched.
    inside: The codes that were searched inside or, with only_uncoded, outside.
    embedder: The embedding model. Empty where it went by words.
    seed: The seed.
    themes: How many themes were proposed.
    by: The variables whose groups the themes were to separate.
    proposed_on: The UUIDs of the documents that it was found in.
    tested_on: The UUIDs of the documents that were held out to test it.
    p_adjusted: The held-out test's p. Empty once the theme was changed.
    accepted: How many quotes were accepted before it was adopted.
    rejected: How many were rejected.
    merged: How many other themes went into it.
    is_split: Whether it was split off a wider theme.
    named_by: The language model that drafted its name and definition, if one did.
  private: {who: person, query: query}

proposed_passage:
  file: proposed_passages.csv
  about: The passages of adopted themes. They are suggestions, and count for nothing.
  columns:
    document_id: *document
    adoption_id: The id of the adoption.
    start: *start
    end: *end
    strength: How well it fits the theme.

coder:
  file: coders.jsonl
  about: The people and the models who coded.
  columns:
    name: The coder's name or pseudonym.
    kind: A person, a model, or the consensus that holds reconciled readings.
    position: The order of joining the study.
    model: The language model behind a coder that asks one.
    instruments: How it asked, with the versions of its prompt and codebook, and its examples.
    repeat_of: The coder that this one only asks again.
    reconciled_into: The model coder whose readings reconcile this one's with another's.
    description: Which model an imported coder is and how it was asked, as its file said.
  left_out:
    uuid: It follows from the name, and would give it away.
  private:
    name: person
    repeat_of: person
    reconciled_into: person
    instruments: instruments
    description: prose

round:
  file: rounds.jsonl
  about: Who read which documents, under which conditions. The round main is open to all.
  columns:
    uuid: *uuid
    name: The round's name.
    position: The order of starting. The latest round's reading of a document is the final one.
    coder_order: Whose reading is final where there is no consensus, if that order was set.
    pilot: Whether it is a pilot, which feeds no findings.
    closed: Whether its readings are frozen.
    blind: Whether others' codings and the documents' variables were hidden.
    suggestions: Whether suggestions were allowed.
    mask: What was masked besides names and gendered words. Null where nothing was masked.
    shows: What was left unmasked because codes needed it.
    sample: How its documents were drawn.
    codebook: The codebook when it began.
    codebook_at_close: The version of the codebook when it closed.
  left_out:
    handed_to: Only a handout has it, and a handout is never packed.
  private: {name: round, coder_order: people, sample: sample}

seat:
  file: seats.csv
  about: Each coder's part in a round.
  columns:
    round_id: &round The round's name.
    coder_id: &coder The coder's name.
    position: Her order among its coders.
    handed_out: Whether she worked in a copy of her own.
    unblinded: When and why her blinding was lifted, if it was.
  private: {unblinded: prose}

assignment:
  file: assignments.csv
  about: The documents that each coder was given in a round.
  columns:
    round_id: *round
    coder_id: *coder
    document_id: *document
    position: The order in which she was given them.

reading:
  file: readings.csv
  about: One coder's pass over one document in one round, in the order that they were begun.
  columns:
    round_id: *round
    coder_id: *coder
    document_id: *document
    finished: Whether it is finished. Only then does an unmarked code that it covers mean absent.
    suggestions_shown: Whether automatic suggestions were shown.
    imported: Whether it came from a file, so that its conditions are not on record.
    covers: The stamps of the codes that it was read for. A lone + covers every imported code.
    twin_verdicts: What a model coder said of the text and of its swapped twins, as JSON.
  left_out:
    uuid: It follows from the round, the coder and the document, and would give the coder away.

coding:
  file: codings.csv
  about: Each tag on a passage, and each value for a document.
  columns:
    uuid: *uuid
    reading_id: &reading The id of the reading.
    code_id: &code The code's name.
    start: The offset of the first character. Empty for the whole document.
    end: *end
    value: The value of a choice or a scale.
    origin: How it was made, which is manual, suggestion, imported, bulk, model or agreed.
    subject: Whom it describes.
    memo: The coder's note on it.
    score: A model's chance for a tag, or its unrounded rating.
    restated: In a ruling on a probe's answer, the answer in plain form.
    reason: Why a model says so.
  private: {memo: memo}

dismissal:
  file: dismissals.csv
  about: The suggestions that coders turned down.
  columns:
    reading_id: *reading
    code_id: *code
    start: *start
    end: *end

ruling:
  file: rulings.csv
  about: The disagreements that were settled. One on a whole document has 0 for both ends.
  columns:
    reading_id: The id of the consensus reading.
    code_id: *code
    start: *start
    end: *end
    who: Who recorded the decision.
  private: {who: person}

model_call:
  file: model_calls.jsonl
  about: Each request of a language-model coder's, and what came of it. Redacted and corrected texts are blacked out.
  columns:
    uuid: *uuid
    document_id: *document
    coder: *coder
    at: *at
    prompt: The version of the prompt.
    codebook: The version of the codebook.
    examples: The UUIDs of the documents that were shown as examples.
    swapped: In a call about a twin of the document, what was swapped.
    outcome: Whether the answer was valid, invalid, failed, cut, stopped or only a check.
    problem: What was wrong with it.
    served_model: The model, as the server named it.
    request: What was sent.
    response: What the server answered.
  private: {coder: person, problem: call, request: call, response: call}

memo:
  file: memos.jsonl
  about: Memos on a document, a code or the study, and the summaries of the framework matrix.
  columns:
    uuid: *uuid
    coder_id: Who wrote it.
    document_id: The document that it is on, if any.
    code_id: The code that it is on, if any.
    variable: In a summary, the variable that makes its row.
    value: That variable's value.
    text: The memo.
  private: {text: memo}

planned_comparison:
  file: plan.jsonl
  about: The comparisons that were declared, and how far the work had got by then.
  columns:
    <<: &dated
      uuid: *uuid
      who: Who did it.
      at: *at
      documents: How many documents the comparison was about by then.
      coded_documents: How many of them had been coded.
      people_readings: People's finished readings of them.
      model_readings: Models' finished readings of them.
      other_documents: How many other documents the study had.
      other_coded_documents: How many of those had been coded.
    name: Its name, if it was given one.
    position: Orders those of one second.
    by: The variables that make the groups.
    codes: The codes, as they were then.
    baseline: The group that the others are set against.
    contrasts: The groups to set against it. Empty for all.
    within: The variables within whose values the gaps are compared.
    adjust: The variables that are held equal.
    cluster: The variable that makes clusters. Empty for the declared ones.
    query: Which documents it is about.
    mentioned_codes: The UUID behind each code that those columns name.
  private: {who: person, name: prose, query: query}

withdrawal:
  file: plan_withdrawals.csv
  about: The planned comparisons that were withdrawn.
  columns:
    <<: *dated
    comparison_id: The id of the planned comparison.
    reason: Why.
  private: {who: person, reason: prose}

action:
  file: history.jsonl
  about: Who did what, and when. It is a record, and a rebuilt study can't undo it.
  columns:
    uuid: *uuid
    who: Who did it.
    at: *at
    version: The version of coder that did it. Empty where that was not recorded.
    label: What was done.
    step: Whether it is a step of work (do), an undo, a redo, a skip or a summary of bulk work.
    reverses: The UUID of the action that it undoes or redoes.
    round: The UUID of the round that it was work in.
    document: The UUID of the document that it was on.
    changes: Its changes to the codebook, and to which codes finished readings count for.
    is_erasure: Whether it redacted or purged its document.
  private: {who: person, label: label, changes: changes}

correction:
  left_out: The words that corrected texts had before, which may be what was to be taken out.

place:
  left_out: Where each coder stopped, which is no part of the research.
