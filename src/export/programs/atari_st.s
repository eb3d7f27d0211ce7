| An Atari ST program that copies a screen from a pool of rows for each frame, until a key is pressed. It runs at any
| address. atari_st.rs puts the header in front, and the numbers, the pool and the script behind.
|
| This is 68000 code for the GNU assembler, and atari_st.bin is what it assembles to (see docs/real-machines.md).

| GEMDOS
        .equ    Pterm0, 0x00
        .equ    Cnecin, 0x08
        .equ    Cconws, 0x09
        .equ    Super, 0x20

| The hardware, at the top of memory
        .equ    VIDEO_BASE, 0xffff8201  | Bits 23-16 of the screen's address, and bits 15-8 two bytes on
        .equ    VIDEO_COUNTER, 0xffff8205
        .equ    SYNC_MODE, 0xffff820a
        .equ    PALETTE, 0xffff8240
        .equ    RESOLUTION, 0xffff8260
        .equ    KEYBOARD_STATUS, 0xfffffc00
        .equ    KEYBOARD_DATA, 0xfffffc02
        .equ    FIFTY_HERTZ, 2
        .equ    LOW, 0
        .equ    MONOCHROME_BIT, 1
        .equ    RECEIVED_BIT, 0
        .equ    READY_TO_SEND_BIT, 1

| Commands to the keyboard
        .equ    MOUSE_ON, 0x08
        .equ    MOUSE_OFF, 0x12
        .equ    JOYSTICKS_ON, 0x14
        .equ    JOYSTICKS_OFF, 0x1a

| The workspace holds the stack and two screens, which start at multiples of 256.
        .equ    STACK_BYTES, 1024
        .equ    SCREEN_SPACING, 32256   | More than a screen, so that the end of one is not the start of the other

        .macro  gemdos  function, argument_bytes=0
        move.w  #\function,-(sp)
        trap    #1
        addq.l  #2+\argument_bytes,sp
        .endm

        lea     numbers(pc),a6
        move.l  a6,a0
        add.l   workspace(pc),a0
        lea     STACK_BYTES(a0),sp
        move.l  sp,d7
        add.l   #255,d7
        lsr.l   #8,d7                   | The first screen, as the video chip counts

        clr.l   -(sp)
        gemdos  Super, 4
        move.l  d0,-(sp)
        btst    #MONOCHROME_BIT,RESOLUTION:w
        bne.s   no_color
        bsr.s   borrow_machine
leave:  gemdos  Super, 4
        gemdos  Pterm0

no_color:
        pea     needs_color(pc)
        gemdos  Cconws, 4
        gemdos  Cnecin
        bra.s   leave

| Plays, and puts everything back as the desktop had it. The desktop's screen is never written to.
borrow_machine:
        moveq   #MOUSE_OFF,d0           | Their reports would read like keys.
        bsr     tell_keyboard
        moveq   #JOYSTICKS_OFF,d0
        bsr     tell_keyboard
        moveq   #-1,d0                  | A tenth of a second, for the system to take the last of them
1:      dbra    d0,1b

        move.w  sr,-(sp)
        move.w  #0x2700,sr              | Copying a screen leaves no time for interrupts.
        lea     VIDEO_BASE:w,a0
        movep.w 0(a0),d0
        move.w  d0,-(sp)
        move.b  SYNC_MODE:w,-(sp)
        move.b  RESOLUTION:w,-(sp)
        movem.l PALETTE:w,d0-d6/a0
        movem.l d0-d6/a0,-(sp)

        bsr.s   play

        move.w  32+2+2(sp),d7
        bsr     show_screen
        movem.l (sp)+,d0-d7
        movem.l d0-d7,PALETTE:w
        move.b  (sp)+,RESOLUTION:w
        move.b  (sp)+,SYNC_MODE:w
        addq.l  #2,sp
        moveq   #JOYSTICKS_ON,d0
        bsr     tell_keyboard
        moveq   #MOUSE_ON,d0
        bsr     tell_keyboard
        move.w  (sp)+,sr
        rts

| Keeps the screen to draw in at (sp), and the one on show at 2(sp).
play:   move.w  d7,-(sp)
        add.w   #SCREEN_SPACING>>8,d7
        move.w  d7,-(sp)
rewind: move.l  a6,a0
        add.l   script(pc),a0

| A frame in the script is spans of rows, a negative word, and the palette. A span is its length less one, and its place.
frame:  moveq   #0,d0
        move.w  (sp),d0
        lsl.l   #8,d0
        move.l  d0,a2
        move.w  (a0)+,d0
span:   move.l  (a0)+,a1
        add.l   a6,a1
row:    .irp    quarter, 0, 40, 80, 120 | 752 cycles a row, of the 801 that there are
        movem.l (a1)+,d1-d7/a3-a5
        movem.l d1-d7/a3-a5,\quarter(a2)
        .endr
        lea     160(a2),a2
        dbra    d0,row
        move.w  (a0)+,d0
        bpl.s   span

        move.w  (sp),d7
        move.w  2(sp),(sp)
        move.w  d7,2(sp)
        bsr.s   show_screen
        movem.l (a0)+,d0-d7
        movem.l d0-d7,PALETTE:w
        move.b  #LOW,RESOLUTION:w
        move.b  #FIFTY_HERTZ,SYNC_MODE:w

        btst    #RECEIVED_BIT,KEYBOARD_STATUS:w
        beq.s   1f
        tst.b   KEYBOARD_DATA:w         | A key that is let go is negative.
        bgt.s   stop
1:      move.l  a0,d0
        sub.l   a6,d0
        cmp.l   workspace(pc),d0        | The script ends where the workspace begins.
        bne     frame
        bra     rewind
stop:   addq.l  #4,sp
        rts

| Shows the screen in d7, and waits until the video chip has taken its address, which it does between two frames.
show_screen:
        lea     VIDEO_BASE:w,a1
        movep.w d7,0(a1)
1:      movep.w VIDEO_COUNTER-VIDEO_BASE(a1),d0
        cmp.w   d7,d0
        bne.s   1b
        rts

tell_keyboard:
        btst    #READY_TO_SEND_BIT,KEYBOARD_STATUS:w
        beq.s   tell_keyboard
        move.b  d0,KEYBOARD_DATA:w
        rts

needs_color:
        .asciz  "This needs a color monitor or a TV.\r\n"

| atari_st.rs appends these long words. They and the spans' places count from here.
        .balign 4
numbers:
        .equ    script, numbers
        .equ    workspace, numbers+4
