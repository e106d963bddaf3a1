"""Builds the files that people send, sound and unsound. `post.pdf` and `post.zipped` build the plainest ones."""

import io
import random
import struct
import tarfile
import zipfile

import pymupdf

from tests.support.post import invoice, pdf, zipped

MEGABYTE = 1024 * 1024


def edited_pdf(data, edit=None, **saving):
    with pymupdf.open(stream=data) as document:
        if edit:
            edit(document)
        return document.tobytes(**saving)


def locked_pdf(data=None, *, password="sesame", method=pymupdf.PDF_ENCRYPT_AES_256):
    """With an empty password it is locked against editing only."""
    return edited_pdf(data or invoice(), encryption=method, user_pw=password, owner_pw="owner", permissions=0)


def truncated_pdf():
    whole = invoice()
    return whole[: len(whole) * 2 // 3]


def long_pdf(pages):
    """Each page has its number, then a table."""
    page = pdf(["Page 00000", *(["Stoneware mug, blue glaze", "100", "12.00", "1,200.00"] for _ in range(12))])
    with pymupdf.open(stream=page) as document:
        stream = document[0].read_contents()
        for _ in range(pages - 1):
            document.fullcopy_page(0)
        for number, each in enumerate(document, 1):
            numbered = stream.replace(b"00000".hex().encode(), f"{number:05}".encode().hex().encode())
            document.update_stream(each.get_contents()[0], numbered)
        return document.tobytes(deflate=True)


def heavy_pdf(megabytes, data=None):
    """Weighed down by a stream that does not compress."""

    def weigh(document):
        ballast = document.get_new_xref()
        document.update_object(ballast, "<<>>")
        document.update_stream(ballast, random.Random(0).randbytes(int(megabytes * MEGABYTE)), compress=False)

    return edited_pdf(data or invoice(), weigh)


def pdf_with_files(files, data=None):
    return edited_pdf(data or invoice(), lambda document: [document.embfile_add(*file) for file in files.items()])


def picture_of(data, *, dpi=150, turn=0.0, clip=None):
    """A PDF's first page as a Pillow image, turned anticlockwise."""
    from PIL import Image

    with pymupdf.open(stream=data) as document:
        pixmap = document[0].get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY, clip=clip)
    picture = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
    return picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def saved(picture, format="PNG", **options):
    data = io.BytesIO()
    picture.save(data, format, **options)
    return data.getvalue()


def scanned_pdf(picture, *, dpi=150):
    with pymupdf.open() as document:
        page = document.new_page(width=picture.width * 72 / dpi, height=picture.height * 72 / dpi)
        page.insert_image(page.rect, stream=saved(picture))
        return document.tobytes(deflate=True)


def program():
    """The headers of a Windows program, with no code."""
    return b"MZ\x90\0".ljust(60, b"\0") + struct.pack("<L", 128).ljust(68, b"\0") + b"PE\0\0\x4c\x01".ljust(256, b"\0")


def workbook(sheets, edit=None):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(data)
    return data.getvalue()


def macro_workbook():
    return zipped({**unzipped(workbook({"Prices": [["Mug", 12]]})), "xl/vbaProject.bin": b"\xd0\xcf\x11\xe0"})


def old_workbook(rows):
    import xlwt

    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet1")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            style = xlwt.easyxf(num_format_str="DD/MM/YYYY" if hasattr(cell, "year") else "General")
            sheet.write(down, across, cell, style)
    book.save(data)
    return data.getvalue()


def locked_office(data, password="sesame"):
    from msoffcrypto.format.ooxml import OOXMLFile

    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(data)).encrypt(password, locked)
    return locked.getvalue()


def word_document(body, **parts):
    """`body` is WordprocessingML, as are further parts such as `header1`."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    xml = {f"word/{name}.xml": f"<w:document {space}>{part}</w:document>" for name, part in parts.items()}
    return zipped({"[Content_Types].xml": "<Types/>", **xml})


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def legacy_zip(files, encoding):
    """As Windows' own zip folders write it: names in the computer's code page, and no flag to say which."""

    class Entry(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    return zipped({Entry(name): data for name, data in files.items()})


def locked_zip(files, *, password="sesame", unlocked=None):
    import pyzipper

    data = io.BytesIO()
    with pyzipper.AESZipFile(data, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(password.encode())
        for name, content in files.items():
            archive.writestr(name, content)
    with zipfile.ZipFile(data, "a") as archive:
        for name, content in (unlocked or {}).items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def seven_zipped(files, **options):
    import py7zr

    data = io.BytesIO()
    with py7zr.SevenZipFile(data, "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return data.getvalue()


def swollen_zip(megabytes):
    """One member of zeros."""
    data = io.BytesIO()
    archive = zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("zeros.txt", "w", force_zip64=True) as member:
        for _ in range(megabytes):
            member.write(bytes(MEGABYTE))
    return data.getvalue()


def crowded_zip(members):
    return zipped({f"{number}.txt": b"note" for number in range(members)})


def nested_zip(depth):
    data = zipped({"note.txt": b"At the bottom"})
    for level in range(depth - 1, 0, -1):
        data = zipped({f"level-{level + 1}.zip": data})
    return data
