"""mosesserver's XML-RPC call `translate`, whose text is prepared on both sides."""

from typing import Any
from xml.parsers.expat import ExpatError
from xmlrpc import client

from hybrid.core.errors import HybridError, InputError
from hybrid.core.translation import Translation
from hybrid.engine.decode.source import Input
from hybrid.formats.decoder_output import listed_features
from hybrid.system.translator import Translator
lazy from hybrid.plugins.transfer.system import TransferSystem

MOST_N_BEST = 1000
_UNSUPPORTED = "sg", "topt", "report-all-factors", "lambda", "weights", "context-weights"


def answer_call(system: Translator | TransferSystem, body: bytes) -> str:
    answer: tuple[Any] | client.Fault
    try:
        answer = (_translate(system, _parameters(body)),)
    except client.Fault as fault:
        answer = fault
    except HybridError as error:
        is_users = isinstance(error, InputError)
        code = client.INVALID_METHOD_PARAMS if is_users else client.APPLICATION_ERROR
        answer = client.Fault(code, str(error))
    return client.dumps(answer, methodresponse=True)


def _parameters(body: bytes) -> dict[str, Any]:
    try:
        parameters, method = client.loads(body)
    except ExpatError, client.Error, ValueError, TypeError, LookupError, ArithmeticError:
        raise client.Fault(client.PARSE_ERROR, "the request is not an XML-RPC call") from None
    if method != "translate":
        raise client.Fault(client.METHOD_NOT_FOUND, "the only method is translate")
    match parameters:
        case (dict({"text": str()}) as given,):
            return given
    raise InputError("give one struct, with a string in `text`")


def _is_on(given: dict[str, Any], key: str) -> bool:
    value = given.get(key)
    return value.lower() in ("true", "1") if isinstance(value, str) else bool(value)


def _translate(system: Translator | TransferSystem, given: dict[str, Any]) -> dict[str, Any]:
    size, line = given.get("nbest", 0), given["text"].replace("\n", " ")
    if not isinstance(size, int) or not 0 <= size <= MOST_N_BEST:
        raise InputError(f"nbest is {size!r}; give an integer up to {MOST_N_BEST}")
    details = () if isinstance(system, Translator) else ("nbest", "align", "word-align")
    for key in (*_UNSUPPORTED, *details):
        if _is_on(given, key):
            raise InputError(f"'{key}' is not supported; leave it out")
    if not isinstance(system, Translator):
        return {"text": system.translate([line], tokenized=True)[0]}
    with system.search(Input([line], "the request"), True, phrases=True) as search:

        def packed(key: str, translation: Translation) -> dict[str, Any]:
            (text,) = system.finish(search, [translation])
            wants_links = _is_on(given, "align") or _is_on(given, "word-align")
            links = _links(*system.revised(search, [translation])) if wants_links else {}
            return {key: text} | {name: own for name, own in links.items() if _is_on(given, name)}

        answer = packed("text", search.lists[0][0])
        if size:
            (found,) = system.lists(search.decoder, search.prepared, search.passages, size, True)
            answer["nbest"] = [packed("hyp", each) | _scores(each, given) for each in found]
    return answer


def _links(translation: Translation) -> dict[str, list[dict[str, int]]]:
    spans = [
        {"src-start": f.start, "src-end": f.stop - 1, "tgt-start": e.start, "tgt-end": e.stop - 1}
        for f, e, *_ in translation.phrases
    ]
    words = [{"source-word": int(f), "target-word": int(e)} for f, e in translation.links]
    return {"align": spans, "word-align": words}


def _scores(translation: Translation, given: dict[str, Any]) -> dict[str, Any]:
    scores: dict[str, Any] = {"totalScore": float(translation.score)}
    if _is_on(given, "add-score-breakdown"):
        features = translation.features.items()
        scores["fvals"] = listed_features(translation)
        scores["scores"] = {name: [list(map(float, values)), {}] for name, values in features}
    return scores
