| The boot block of an Amiga disk. It loads an image of chip memory, takes the machine from the operating system, and
| hands the copper a list for each frame. amiga.rs lays out that image and fills in the numbers at the end.
|
| This is 68000 code for the GNU assembler, and amiga.bin is what it assembles to (see docs/real-machines.md).

| exec.library and trackdisk.device
        .equ    AllocMem, -198
        .equ    DoIO, -456
        .equ    MEMF_CHIP, 2
        .equ    CMD_READ, 2
        .equ    TD_MOTOR, 9
        .equ    io_Command, 28
        .equ    io_Length, 36
        .equ    io_Data, 40
        .equ    io_Offset, 44

| The custom chips
        .equ    CUSTOM, 0xdff000
        .equ    VPOSR, 0x004
        .equ    COP1LC, 0x080
        .equ    COP2LC, 0x084
        .equ    COPJMP1, 0x088
        .equ    DMACON, 0x096
        .equ    INTENA, 0x09a
        .equ    COLOR00, 0x180
        .equ    BEAMCON0, 0x1dc
        .equ    ALL_OFF, 0x7fff
        .equ    COPPER_AND_PLANES_ON, 0x8380
        .equ    PAL, 0x0020
        .equ    RED, 0xf00

        .equ    BLOCK_BYTES, 1024
        .equ    LINE_BELOW_WINDOW, 300

block:  .ascii  "DOS\0"
        .long   0                       | The checksum
        .long   880                     | Where a file system would have its root

| The ROM calls this with exec in a6 and an open request to the drive in a1.
        move.l  a1,a2
        lea     CUSTOM,a5
        move.l  image_bytes(pc),d2
        add.l   #BLOCK_BYTES,d2         | A copy of this block follows the image.
        move.l  d2,d0
        moveq   #MEMF_CHIP,d1
        jsr     AllocMem(a6)
        move.l  d0,d3
        beq.s   fail

        move.l  a2,a1
        move.w  #CMD_READ,io_Command(a1)
        move.l  d2,io_Length(a1)
        move.l  d3,io_Data(a1)
        move.l  #BLOCK_BYTES,io_Offset(a1)
        jsr     DoIO(a6)
        move.b  d0,d4
        move.l  a2,a1
        move.w  #TD_MOTOR,io_Command(a1)
        clr.l   io_Length(a1)           | Off
        jsr     DoIO(a6)
        tst.b   d4
        bne.s   fail

| The image belongs at address 0, and may cover this code on its way there. It cannot reach the copy behind it.
        move.l  d3,a0
        move.l  image_bytes(pc),d0
        jmp     take_over-block(a0,d0.l)

fail:   move.w  #ALL_OFF,INTENA(a5)
        move.w  #ALL_OFF,DMACON(a5)
        move.w  #RED,COLOR00(a5)
        bra.s   fail

| From here on there is no operating system, and no stack.
take_over:
        move.w  #ALL_OFF,INTENA(a5)
        move.w  #ALL_OFF,DMACON(a5)
        move.w  #0,COLOR00(a5)
        move.w  #PAL,BEAMCON0(a5)       | Later chip sets can be either kind.
        sub.l   a1,a1
1:      move.l  (a0)+,(a1)+
        subq.l  #4,d0
        bne.s   1b

        move.l  preamble(pc),COP1LC(a5) | It ends with a jump to the second list.
        move.w  d0,COPJMP1(a5)
        movem.l buffers(pc),d6-d7
        move.l  pool(pc),a4

rewind: move.l  script(pc),a3

| A frame in the script is a number of spans, and for each its place in the pool and its length less one.
frame:  move.w  (a3)+,d2
        beq.s   whole_list
        exg     d6,d7                   | The copper is reading the other buffer.
        move.l  d6,a1
        move.l  d6,d3
        subq.w  #1,d2
span:   moveq   #0,d0
        move.w  (a3)+,d0
        lsl.l   #2,d0
        lea     0(a4,d0.l),a0
        move.w  (a3)+,d1
1:      move.l  (a0)+,(a1)+
        dbra    d1,1b
        dbra    d2,span
        bra.s   show

| With no spans, there is only the place of a list that runs where it lies.
whole_list:
        moveq   #0,d3
        move.w  (a3)+,d3
        lsl.l   #2,d3
        add.l   a4,d3

| Waits for the beam to come to the line below the window. It may still be there from the last time.
show:   move.l  VPOSR(a5),d0
        and.l   #0x1ff00,d0
        cmp.l   #LINE_BELOW_WINDOW<<8,d0
        beq.s   show
1:      move.l  VPOSR(a5),d0
        and.l   #0x1ff00,d0
        cmp.l   #LINE_BELOW_WINDOW<<8,d0
        bne.s   1b
        move.l  d3,COP2LC(a5)
        move.w  #COPPER_AND_PLANES_ON,DMACON(a5)

        cmp.l   script_end(pc),a3
        bne.s   frame
        bra.s   rewind

| amiga.rs appends these long words. All but the first are addresses.
        .balign 4
numbers:
        .equ    image_bytes, numbers
        .equ    preamble, numbers+4
        .equ    buffers, numbers+8      | Two
        .equ    pool, numbers+16
        .equ    script, numbers+20
        .equ    script_end, numbers+24
