"""Has transformers write a small random checkpoint in the layout of OPUS-MT."""

import json

import sentencepiece
import torch
import toy
from transformers import MarianConfig, MarianMTModel, MarianTokenizer


def write_opus_mt(folder, source, target, layers=2):
    folder.mkdir(parents=True)
    pieces = set()
    for side, lines in zip(("source", "target"), toy.parallel(200, source, target), strict=True):
        with (folder / f"{side}.spm").open("wb") as stream:
            options = {"vocab_size": 64, "hard_vocab_limit": False, "minloglevel": 2}
            sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(lines), model_writer=stream, **options)
        cutter = sentencepiece.SentencePieceProcessor(str(folder / f"{side}.spm"))
        pieces.update(cutter.id_to_piece(list(range(3, len(cutter)))))
    ids = {piece: index for index, piece in enumerate(["</s>", "<unk>", *sorted(pieces), "<pad>"])}
    (folder / "vocab.json").write_text(json.dumps(ids))
    files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    tokenizer = MarianTokenizer(*files, source_lang=source, target_lang=target)
    tokenizer.save_pretrained(folder)

    sizes = {"layers": layers, "attention_heads": 2, "ffn_dim": 48}
    config = MarianConfig(
        vocab_size=len(ids),
        d_model=32,
        activation_function="swish",
        scale_embedding=True,
        max_position_embeddings=512,
        pad_token_id=len(ids) - 1,
        decoder_start_token_id=len(ids) - 1,
        init_std=0.3,
        **{f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(0)
    network = MarianMTModel(config).eval()
    network.final_logits_bias.normal_()
    network.save_pretrained(folder)
    return network, tokenizer
